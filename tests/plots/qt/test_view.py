import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsTextItem, QMenu, QToolButton, QToolTip

from learnerapp.plots.qt.theme import DARK, LIGHT
from learnerapp.plots.qt.view import ChartView
from learnerapp.plots.specs.marks import Axis, Bars, Bundle, ColorScale, Heatmap, Line, Marker, Points, Reference
from tests.plots.qt.gallery import MARKUP, gallery, marked_up, plain
from tests.plots.specs.studies import SKIPPED, build, make_study, marks_of, own_kinds

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot):
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(600, 450)
    view.show()
    yield view
    QToolTip.hideText()


def click(qtbot, view, x, y):
    with qtbot.waitSignal(view.picked, timeout=0) as signal:
        qtbot.mouseClick(view.viewport(), LEFT, pos=view.place_of(x, y).toPoint())
    return signal.args[0]


def drag(qtbot, view, start, end):
    start, end = view.place_of(*start).toPoint(), view.place_of(*end).toPoint()
    qtbot.mousePress(view.viewport(), LEFT, pos=start)
    qtbot.mouseMove(view.viewport(), end)
    view.grab()
    qtbot.mouseRelease(view.viewport(), LEFT, pos=end)


def colors_near(view, x, y):
    image, place = view.grab().toImage(), view.place_of(x, y).toPoint()
    return {image.pixelColor(place + QPoint(right, down)).name() for right in (-1, 0, 1) for down in (-1, 0, 1)}


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_every_chart_paints_and_survives_hovering_and_zooming(qtbot, view, theme):
    studies = make_study(2 if theme.dark else 5), make_study(0)
    charts = [build(kind.id, study) for study in studies for kind in own_kinds(study.task) if not kind.drawing.request]
    view.set_theme(theme)
    for chart in [*charts, *gallery().values(), plain()]:
        view.set_chart(chart)
        whole = view.grab().toImage()
        assert whole.pixelColor(1, 1).name() == theme.surface
        for place in (QPoint(300, 220), QPoint(120, 330), QPoint(20, 200)):
            qtbot.mouseMove(view.viewport(), place)
        qtbot.keyClicks(view, "+" * 45)
        qtbot.keyClick(view, Qt.Key.Key_Left)
        assert view.zoomed
        assert view.grab().toImage() != whole
        qtbot.keyClick(view, Qt.Key.Key_Home)
        assert view.grab().toImage() == whole


@pytest.mark.parametrize("values", [[], [np.nan], [0.0], [3.0, 3.0], [-1e300, 1e300], [1e-300, 2e-300], [1, np.inf]])
@pytest.mark.parametrize("axis", [Axis("v"), Axis("v", log=True), Axis("v", percent=True)])
def test_degenerate_values_still_paint(qtbot, view, values, axis):
    v = np.array(values, float)
    places = np.arange(len(v)) * 1.0
    view.set_chart(plain(Points(v, v), Line(places, v, dots=True), Bars(places, v), y=axis))
    qtbot.mouseMove(view.viewport(), QPoint(300, 200 + len(values)))
    assert view.grab().toImage().pixelColor(1, 1).name() == LIGHT.surface


def test_a_cell_of_the_confusion_matrix_picks_its_rows(qtbot, view):
    study = make_study(3)
    predictions = study.cards[2].result.validation.predictions
    view.set_chart(build("confusion", study, card=2, show="true"))
    expected = sorted(predictions.rows[(predictions.truth == 2) & (predictions.predicted == 0)] + SKIPPED)
    assert expected
    assert click(qtbot, view, 0, 2).rows.tolist() == expected


def test_points_lines_bars_and_cells_pick_what_they_stand_for(qtbot, view):
    view.set_chart(plain(Points(np.array([0.0, 1, 1]), np.array([0.0, 2, 2]), rows=np.array([5, 6, 9]))))
    assert click(qtbot, view, 1, 2).rows.tolist() == [6, 9]
    view.set_chart(plain(Bundle(np.arange(2.0), np.array([[0.0, 1], [4, 2]]), rows=np.array([3, 8]))))
    assert click(qtbot, view, 0.5, 3).rows.tolist() == [8]
    view.set_chart(build("compare", make_study(3)))
    assert click(qtbot, view, 0.3, 1).key == "2.2"
    view.set_chart(gallery()["grid"])
    assert click(qtbot, view, 4, 1).key == 10


def test_hover_text_stays_text(qtbot, view):
    points = Points(np.array([0.0, 1.5]), np.array([0.0, 0.25]), "<b>A</b> & B", rows=np.array([0, 4]))
    view.set_chart(plain(points, y=Axis("Share", percent=True)))
    qtbot.mouseMove(view.viewport(), view.place_of(1.5, 0.25).toPoint())
    shown = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
    assert shown.splitlines() == ["<b>A</b> & B", "Row 5", "x: 1.5", "Share: 25.0%"]


def test_dragging_the_marker_reports_the_threshold_on_release(qtbot, view):
    view.set_chart(build("roc", make_study(2), card=2))
    (marker,) = marks_of(view.chart, Marker)
    reported = []
    view.marker_moved.connect(reported.append)
    drag(qtbot, view, marker.at, (marker.x[80], marker.y[80]))
    assert reported == [marker.values[80]]
    assert not view.zoomed


def test_a_box_zooms_the_zoom_outlasts_an_update_and_the_button_resets_it(qtbot, view):
    chart = plain(Points(np.array([0.0, 10]), np.array([0.0, 10])))
    view.set_chart(chart)
    before = view.place_of(5, 5) - view.place_of(4, 5)
    drag(qtbot, view, (4, 4), (6, 6))
    view.set_chart(plain(*chart.marks))
    assert (view.place_of(5, 5) - view.place_of(4, 5)).x() == pytest.approx(5.4 * before.x(), rel=0.05)
    qtbot.mouseClick(view.findChild(QToolButton), LEFT)
    assert not view.zoomed


def test_the_wheel_keeps_the_point_under_the_pointer(view):
    view.set_chart(plain(Points(np.array([0.0, 10]), np.array([0.0, 10]))))
    place, keys, phase = view.place_of(7, 3), Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        place, view.mapToGlobal(place), QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, keys, phase, False
    )
    QApplication.sendEvent(view.viewport(), event)
    assert view.zoomed
    assert (view.place_of(7, 3) - place).manhattanLength() < 8


def test_one_outlier_among_very_many_points_bars_or_cells_still_shows(view):
    ground = {LIGHT.surface, LIGHT.grid}
    x = np.random.default_rng(0).random((2, 100_000))
    x[:, 54_321] = 3.3
    view.set_chart(plain(Points(*x)))
    assert colors_near(view, 3.3, 3.3) - ground
    view.set_chart(plain(Bars(np.arange(5000.0), np.where(np.arange(5000) == 2345, 10.0, 1))))
    assert LIGHT.series[0] in colors_near(view, 2345, 9)
    for row in range(200, 204):
        cells = np.zeros((500, 500))
        cells[row, 100] = 1
        view.set_chart(plain(Heatmap(cells), scale=ColorScale("", 0, 1)))
        assert colors_near(view, 100, row) != colors_near(view, 300, row)


def test_a_chart_is_made_of_pyqtgraphs_items(view):
    def kinds(chart):
        view.set_chart(chart)
        view.grab()
        return {kind for item in view.scene().items() if item.isVisible() for kind in type(item).__mro__}

    frame = {pg.PlotItem, pg.ViewBox, pg.AxisItem, pg.LegendItem, pg.ItemSample, pg.LabelItem}
    charts = gallery()
    assert kinds(charts["log"]) >= frame | {pg.PlotCurveItem, pg.ScatterPlotItem}
    assert kinds(charts["grid"]) >= {pg.ImageItem, pg.ColorBarItem}
    assert kinds(charts["bars"]) & {pg.BarGraphItem, pg.ErrorBarItem, pg.ColorBarItem} == {
        pg.BarGraphItem,
        pg.ErrorBarItem,
    }
    assert pg.InfiniteLine in kinds(plain(Reference(y=1.0)))
    assert pg.TargetItem in kinds(build("roc", make_study(2)))
    kinds(plain(Points(np.array([1.0, 2]), np.array([30.0, 40]))))
    (scatter,) = (item for item in view.plot.vb.addedItems if isinstance(item, pg.ScatterPlotItem))
    assert np.array(scatter.getData()).tolist() == [[1, 2], [30, 40]]


def test_users_text_shows_literally_in_every_label(view):
    view.set_chart(marked_up())
    view.grab()
    shown = {item.toPlainText().strip() for item in view.scene().items() if isinstance(item, QGraphicsTextItem)}
    assert shown >= {f"{MARKUP} {part}" for part in ("title", "sub", "foot", "x", "y", "legend", "name", "note", "bar")}


def test_pyqtgraphs_own_button_and_menus_never_appear(qtbot, view):
    view.set_chart(gallery()["grid"])
    view.grab()
    qtbot.keyClick(view, "+")
    for plot in (view.plot, view.plot.color_bar):
        place = plot.vb.sceneBoundingRect().center().toPoint()
        qtbot.mouseMove(view.viewport(), place)
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=place)
        assert not plot.autoBtn.isVisible()
        assert not any(isinstance(widget, QMenu) and widget.isVisible() for widget in QApplication.topLevelWidgets())


def test_dragging_pans_a_zoomed_plot_within_the_chart_and_a_double_click_resets_it(qtbot, view):
    view.set_chart(plain(Points(np.array([0.0, 10]), np.array([0.0, 10]))))
    drag(qtbot, view, (3, 3), (7, 7))
    place = view.place_of(6, 6)
    drag(qtbot, view, (5, 5), (6, 6))
    assert (view.place_of(5, 5) - place).manhattanLength() < 3
    for _press in range(30):
        qtbot.keyClick(view, Qt.Key.Key_Right)
        qtbot.keyClick(view, Qt.Key.Key_Up)
    assert [high for _low, high in view.plot.vb.viewRange()] == pytest.approx([10.4, 10.4])
    qtbot.mouseDClick(view.viewport(), LEFT)
    qtbot.mouseRelease(view.viewport(), LEFT)
    assert not view.zoomed


def test_bars_zoom_only_along_their_positions_and_equal_units_stay_equal(qtbot, view):
    view.set_chart(plain(Bars(np.arange(10.0), np.arange(10.0))))
    foot = view.place_of(5, 0).y()
    drag(qtbot, view, (3, 3), (6, 6))
    assert view.zoomed
    assert view.place_of(5, 0).y() == pytest.approx(foot)
    view.set_chart(plain(Points(np.array([0.0, 10]), np.array([0.0, 10])), equal_aspect=True))
    drag(qtbot, view, (2, 4), (7, 5))
    assert [high - low for low, high in view.plot.vb.viewRange()] == pytest.approx([5, 5], abs=0.1)


def test_a_crowd_becomes_symbols_on_zooming_in(qtbot, view):
    view.set_chart(gallery()["cloud"])
    view.grab()
    (scatter,) = (item for item in view.plot.vb.addedItems if isinstance(item, pg.ScatterPlotItem))
    assert len(scatter.data) == 0
    drag(qtbot, view, (-3, -3), (-2, -2))
    view.grab()
    assert len(scatter.data) > 0


def test_redrawing_leaves_nothing_behind_even_without_the_garbage_collector(view):
    charts = [
        build("roc", make_study(2)),
        *(gallery()[name] for name in ("log", "grid", "loadings", "grouped", "tree")),
    ]

    def alive_after(rounds):
        for chart in charts * rounds:
            view.set_chart(chart)
            view.grab()
        items = sum(issubclass(type(thing), QGraphicsItem) for thing in gc.get_objects())
        return items, len(view.scene().items()), len(pg.ViewBox.AllViews), len(QApplication.allWidgets())

    collecting = gc.isenabled()
    gc.disable()
    try:
        assert alive_after(1) == alive_after(4)
    finally:
        if collecting:
            gc.enable()


def test_drawing_binds_to_pyside_imports_nothing_heavy_and_exits_cleanly():
    code = """if True:
        import sys
        from learnerapp.plots.qt import application, figures, view
        from tests.plots.qt.gallery import marked_up
        running = application.ensure_application()
        shown = view.ChartView()
        shown.set_chart(marked_up())
        shown.show()
        running.processEvents()
        figures.figure_svg(marked_up())
        print(sys.modules["pyqtgraph"].Qt.QT_LIB, *sys.modules)
    """
    environment = os.environ | {"PYQTGRAPH_QT_LIB": "PyQt5"}
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment, cwd=root)
    assert (done.returncode, done.stderr) == (0, "")
    binding, *loaded = done.stdout.split()
    assert binding == "PySide6"
    assert not {"pandas", "scipy", "sklearn", "numba", "h5py", "OpenGL", "matplotlib"} & set(loaded)
