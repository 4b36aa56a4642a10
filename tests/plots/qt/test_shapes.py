import numpy as np
from PySide6.QtGui import QPainterPath

from learnerapp.plots.qt.shapes import path_through


def test_a_path_is_broken_where_a_point_is_missing():
    expected = QPainterPath()
    for start, end in ((0, 5), (1, 6.5)), ((3, 8), (-4, 9)):
        expected.moveTo(*start)
        expected.lineTo(*end)
    assert path_through(np.array([np.nan, 0, 1, 2, 3, -4]), np.array([0, 5, 6.5, np.inf, 8, 9])) == expected
    assert path_through(np.full(2, np.nan), np.zeros(2)).isEmpty()
