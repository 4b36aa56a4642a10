from itertools import combinations

import numpy as np
import pytest
import qtawesome
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPolygonF

from learnerapp.plots.qt.layout import lay_out
from learnerapp.plots.qt.scales import full_spans
from learnerapp.plots.qt.text import SMALL
from learnerapp.plots.qt.theme import DARK, LIGHT
from learnerapp.plots.qt.ticks import round_ticks
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.plots.specs.marks import Axis, Points
from tests.plots.qt.gallery import gallery, plain
from tests.plots.specs.studies import build, class_names, make_study, own_kinds

pytestmark = pytest.mark.usefixtures("qapp")


def crowded_charts():
    studies = make_study(20, 400, long=True), make_study(2), make_study(0, long=True)
    charts = [build(kind.id, study) for study in studies for kind in own_kinds(study.task) if not kind.drawing.request]
    return charts + [build("confusion", study, show=show) for study in studies[:2] for show in ("true", "predicted")]


def assert_tidy(chart, width, height):
    layout = lay_out(chart, full_spans(chart), width, height)
    outlines = [(label.text, label.outline) for label in layout.labels if label.text]
    for text, outline in outlines:
        assert QRectF(0, 0, width, height).contains(outline.boundingRect()), (chart.title, text)
        assert not outline.intersects(QPolygonF(layout.area)), (chart.title, text)
    for (text, outline), (other_text, other) in combinations(outlines, 2):
        assert not outline.intersects(other), (chart.title, text, other_text)
    assert min(layout.area.width(), layout.area.height()) > 100, chart.title
    return layout


@pytest.mark.parametrize("size", [(450, 350), (605, 454), (460, 800), (1300, 400)])
def test_no_text_overlaps_covers_the_data_or_leaves_the_page(size):
    for chart in [*crowded_charts(), *gallery().values()]:
        assert_tidy(chart, *size)


def test_twenty_long_names_can_all_be_told_apart_in_a_small_pane():
    study = make_study(20, 400, long=True)
    matrix, curves = (assert_tidy(build(id, study), 450, 350) for id in ("confusion", "roc"))
    for labels in (matrix.left.labels, matrix.bottom.labels, curves.legend.labels[:40:2]):
        assert all(f"第{number}号" in label.text for number, label in zip(range(1, 21), labels, strict=True))


def test_a_legend_says_how_many_entries_it_has_no_room_for():
    series = [Points(np.zeros(1), np.zeros(1), name, index) for index, name in enumerate(class_names(300))]
    legend = assert_tidy(plain(*series), 450, 350).legend
    assert legend.labels[-1].text == f"and {300 - len(legend.swatches)} more"


@given(st.lists(st.text(max_size=40), max_size=5), st.integers(30, 200))
def test_shortened_text_fits(texts, room):
    assert all(SMALL.width(short) <= room + 1 for short in SMALL.elide_each(texts, room))
    assert all(SMALL.width(line) <= room + 1 for text in texts for line in SMALL.wrap(text, room, 2))


@pytest.mark.parametrize(
    ("axis", "span", "texts"),
    [
        (Axis(), (-0.25, 0.65), ["−0.2", "0.0", "0.2", "0.4", "0.6"]),
        (Axis(), (1e9, 1e9 + 2), ["1000000000", "1000000000.5", "1000000001", "1000000001.5", "1000000002"]),
        (Axis(whole=True), (0, 2), ["0", "1", "2"]),
        (Axis(percent=True), (0.9, 0.92), ["90.0%", "90.5%", "91.0%", "91.5%", "92.0%"]),
        (Axis(log=True), (-6, 3), ["1e−6", "0.0001", "0.01", "1", "100"]),
        (Axis(dates=True), (19_700, 19_800), ["2024-01", "2024-02", "2024-03"]),
        (Axis(dates=True), (-9000, 20_000), ["1960", "1980", "2000", "2020"]),
    ],
)
def test_ticks_are_round(axis, span, texts):
    assert [text for _value, text in round_ticks(axis, span, 5)] == texts


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_twenty_series_differ_as_points_and_as_lines(theme):
    assert len({(theme.color(i), theme.symbol(i)) for i in range(20)}) == 20
    assert len({(theme.color(i), theme.dashes(i)) for i in range(20)}) == 20


def test_every_charts_icon_exists():
    assert not any(qtawesome.icon(kind.icon).isNull() for kind in CHARTS)
