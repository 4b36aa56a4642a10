from itertools import combinations

import numpy as np
import pytest
import qtawesome
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPolygonF

from learnerapp.plots.qt.legend import Swatch
from learnerapp.plots.qt.text import SMALL, PlainLabel
from learnerapp.plots.qt.theme import DARK, LIGHT
from learnerapp.plots.qt.ticks import round_ticks
from learnerapp.plots.qt.view import ChartView
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.plots.specs.marks import Axis, Points
from tests.plots.qt.gallery import gallery, plain
from tests.plots.specs.studies import build, class_names, make_study, own_kinds

pytestmark = pytest.mark.usefixtures("qapp")


def crowded_charts():
    studies = make_study(20, 400, long=True), make_study(2), make_study(0, long=True)
    charts = [build(kind.id, study) for study in studies for kind in own_kinds(study.task) if not kind.drawing.request]
    return charts + [build("confusion", study, show=show) for study in studies[:2] for show in ("true", "predicted")]


@pytest.fixture
def view(qtbot):
    view = ChartView()
    qtbot.addWidget(view)
    view.show()
    return view


def assert_tidy(view, chart, width, height):
    view.resize(width, height)
    view.set_chart(chart)
    view.grab()
    plot = view.plot
    assert plot.geometry() == QRectF(0, 0, width, height)
    outlines = [(label.text, label.outline) for label in plot.labels if label.text]
    for item in view.scene().items():
        if isinstance(item, PlainLabel):  # Its text is as wide as was reckoned, and stands where it was meant to.
            box = item.item.sceneBoundingRect().adjusted(4, 4, -4, -4)
            meant = item.parentItem().mapRectToScene(item.label.outline.boundingRect())
            assert (box.left(), box.right()) == pytest.approx((meant.left(), meant.right()), abs=1.5), item.label
    for text, outline in outlines:
        assert QRectF(0, 0, width, height).contains(outline.boundingRect()), (chart.title, text)
        assert not outline.intersects(QPolygonF(plot.area)), (chart.title, text)
    for (text, outline), (other_text, other) in combinations(outlines, 2):
        assert not outline.intersects(other), (chart.title, text, other_text)
    assert min(plot.area.width(), plot.area.height()) > 100, chart.title
    return plot


@pytest.mark.parametrize("size", [(450, 350), (605, 454), (460, 800), (1300, 400)])
def test_no_text_overlaps_covers_the_data_or_leaves_the_page(view, size):
    for chart in [*crowded_charts(), *gallery().values()]:
        assert_tidy(view, chart, *size)


def test_twenty_long_names_can_all_be_told_apart_in_a_small_pane(view):
    study = make_study(20, 400, long=True)
    matrix = assert_tidy(view, build("confusion", study), 450, 350)
    axes = matrix.x_axis.labels, matrix.y_axis.labels
    for labels in (*axes, assert_tidy(view, build("roc", study), 450, 350).legend.labels[:40:2]):
        assert all(f"第{number}号" in label.text for number, label in zip(range(1, 21), labels, strict=True))


def test_a_legend_says_how_many_entries_it_has_no_room_for(view):
    series = [Points(np.zeros(1), np.zeros(1), name, index) for index, name in enumerate(class_names(300))]
    legend = assert_tidy(view, plain(*series), 450, 350).legend
    listed = sum(isinstance(item, Swatch) for item in view.scene().items())
    assert legend.labels[-1].text == f"and {300 - listed} more"


def test_units_are_equal_where_a_chart_asks_for_that(view):
    assert_tidy(view, gallery()["loadings"], 900, 400)
    step = view.place_of(1, 0) - view.place_of(0, 1)
    assert step.x() == pytest.approx(step.y(), rel=0.01)


@pytest.mark.parametrize("size", [1e-14, 1e-3, 1e12, 1e20])
def test_ticks_stand_at_their_values_and_are_never_scaled_by_a_prefix(view, size):
    axis = assert_tidy(view, plain(Points(np.array([0, size]), np.array([0, size]))), 600, 450).y_axis
    assert axis.label.toPlainText().strip() == "y"
    assert len(axis.labels) > 3
    for label in axis.labels:
        assert view.place_of(0, float(label.text.replace("−", "-"))).y() == pytest.approx(label.y)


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
