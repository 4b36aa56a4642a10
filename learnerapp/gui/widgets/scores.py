"""A trained model's metrics, overall and by class."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.interval_table import IntervalTable
from learnerapp.gui.widgets.parts import STRETCH, column, label, row, tip
from learnerapp.gui.widgets.tables import RIGHT, ROOT, Index, Role
from learnerapp.plots.specs.sources import sentences
from learnerapp.study.scorecard import Cell, Grid, class_grid, costs_text, metric_grid
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study

_MOST_ROWS_IN_VIEW = 60


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.grid[1:])

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid[0]) if self.grid else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT if index.column() else None
        return self._cell(index.row() + 1, index.column(), role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        known = orientation == Qt.Orientation.Horizontal and section < self.columnCount()
        return self._cell(0, section, role) if known else None

    def _cell(self, row: int, column: int, role: int) -> str | None:
        cell = self.grid[row][column]
        return cell.text if role == Role.DisplayRole else tip(cell.help) if role == Role.ToolTipRole else None


class GridView(IntervalTable):
    """As tall as its rows. The intervals go under their values where there is no room beside them."""

    widest_column = 560

    def __init__(self, name: str) -> None:
        self._model = GridModel()
        super().__init__(name, self._model)
        self.verticalHeader().hide()
        self.setProperty("role", "plain")

    def set_grid(self, grid: Grid) -> None:
        self.stack(False)
        self._model.beginResetModel()
        self._model.grid = grid
        self._model.endResetModel()

    def set_widths(self) -> None:
        super().set_widths()
        grid = self._model.grid
        self.stack(self.squeezed and any(" (" in cell.text for line in grid[1:] for cell in line[1:]))
        rows = min(len(grid[1:]), _MOST_ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        chrome = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(rows + chrome + 2 * self.frameWidth())


class ScoresView(QWidget):
    """Its tables are tabs, so that none lies unseen below the others."""

    def __init__(self, background: Backgrounds, on_error: Callable[[LearnerError], object]) -> None:
        super().__init__()
        self._shown: tuple[Study, Card] | None = None
        self.metrics, self.classes = GridView(_("Scores")), GridView(_("Scores by class"))
        self.members = GridView(_("Members of the blend"))
        self._views = self.metrics, self.classes, self.members
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(_("Scores"))
        for title in (_("Scores"), _("By class"), _("Members")):
            self.tabs.addTab(title)
        self._intervals = background(self.metrics.set_grid, on_error)
        self._breaking_down = background(self.classes.set_grid, on_error)
        self._everything = QCheckBox(_("All metrics"))
        self.set_chooser, self._set_ids = ComboBox(_("Data set")), [VALIDATION]
        for signal in (self.tabs.currentChanged, self._everything.toggled, self.set_chooser.activated):
            signal.connect(self._show_front)
        self._note = label(role="muted", wrap=True)
        heading = row(self.tabs, STRETCH, self._everything, self.set_chooser)
        self.setLayout(column(heading, *self._views, self._note, gap=4))

    @property
    def front(self) -> GridView:
        return self._views[self.tabs.currentIndex()]

    @property
    def set_id(self) -> str:
        """The set whose scores by class are shown."""
        return self._set_ids[max(0, self.set_chooser.currentIndex())]

    def show_card(self, study: Study, card: Card) -> None:
        self._shown = (study, card) if card.result else None
        self.setVisible(card.result is not None)
        if card.result:
            sets, chosen = [each for each in study.sets if card.evaluation(each.id)], self.set_id
            self._set_ids = [each.id for each in sets]
            self.set_chooser.clear()
            self.set_chooser.addItems([each.name for each in sets])
            self.set_chooser.setCurrentIndex(self._set_ids.index(chosen) if chosen in self._set_ids else 0)
            offered = True, bool(study.dataset.classes), card.recipe.is_blend
            if not offered[self.tabs.currentIndex()]:
                self.tabs.setCurrentIndex(0)
            for index, visible in enumerate(offered):
                self.tabs.setTabVisible(index, visible)
            self.tabs.updateGeometry()
            self._show_front()

    def _show_front(self) -> None:
        """The intervals take a while to work out, so they come later."""
        if self._shown is None:
            return
        (study, card), front, set_id, everything = self._shown, self.front, self.set_id, self._everything.isChecked()
        for view in self._views:
            view.setVisible(view is front)
        self._everything.setVisible(front is self.metrics)
        self.set_chooser.setVisible(front is self.classes and len(self._set_ids) > 1)
        bounded = [] if front is self.members else [_("Scores come with their 95% intervals.")]
        self._note.setText(sentences(*bounded, costs_text(card)))
        if front is self.metrics:
            basis = card.result, card.tests, study.test_files, study.metric, everything
            if self._intervals.request(basis, lambda activity: metric_grid(study, card, everything, True)):
                self.metrics.set_grid(metric_grid(study, card, everything))
        elif front is self.classes and self._breaking_down.request(
            card.evaluation(set_id), lambda activity: _upright(class_grid(study, card, set_id, with_intervals=True))
        ):
            self.classes.set_grid([])


def _upright(grid: Grid) -> Grid:
    """With its longer side downward, as there is more room there."""
    if len(grid) >= len(grid[0]):
        return grid
    return [list(line) for line in zip([Cell(_("Metric")), *grid[0][1:]], *grid[1:], strict=True)]
