"""Draws plots with pyqtgraph, for the screen, figure files and reports alike."""

import os

# Left to itself, pyqtgraph takes whichever binding of Qt the environment names or it finds first.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
