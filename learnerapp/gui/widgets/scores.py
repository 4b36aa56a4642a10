"""A trained model's metrics, overall and by class."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, tip
from learnerapp.gui.widgets.tables import RIGHT, ROOT, Index, Role, TableView
from learnerapp.study.scorecard import Grid, class_grid, costs_text, metric_grid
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


class GridView(TableView):
    """As tall as its rows, and hidden while it has none."""

    def __init__(self, name: str) -> None:
        self._model = GridModel()
        super().__init__(name, self._model, names_yield=True)
        self.verticalHeader().hide()
        self.setProperty("role", "plain")

    def set_grid(self, grid: Grid) -> None:
        self._model.beginResetModel()
        self._model.grid = grid
        self._model.endResetModel()
        rows = min(len(grid) - 1, _MOST_ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        chrome = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(max(0, rows) + chrome + 2 * self.frameWidth())
        self.setVisible(bool(grid))


class ScoresView(QWidget):
    def __init__(self, background: Backgrounds, on_error: Callable[[LearnerError], object]) -> None:
        super().__init__()
        self._shown: tuple[Study, Card] | None = None
        self.metrics, self.classes = GridView(_("Scores")), GridView(_("Scores by class"))
        self._intervals = background(self.metrics.set_grid, on_error)
        self._everything = QCheckBox(_("All metrics"))
        self._everything.toggled.connect(self._show_metrics)
        self.set_chooser, self._set_ids = ComboBox(_("Data set")), [VALIDATION]
        self.set_chooser.activated.connect(self._show_classes)
        self._by_class = holder(row(label(_("Scores by class"), "section"), self.set_chooser, STRETCH))
        self._breaking_down = background(self.classes.set_grid, on_error)
        self.members, self._of_blend = GridView(_("Members of the blend")), label(_("Members of the blend"), "section")
        self._costs = label(role="muted", wrap=True)
        heading = row(label(_("Scores"), "section"), label(_("with 95% intervals"), "muted"), STRETCH, self._everything)
        self.setLayout(
            column(heading, self.metrics, self._of_blend, self.members, self._by_class, self.classes, self._costs)
        )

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
            self._show_classes()
            self._show_metrics()
            self._costs.setText(costs_text(card))

    def _show_classes(self) -> None:
        """These take a while to work out, so they come later."""
        if self._shown:
            (study, card), set_id = self._shown, self.set_id
            if self._breaking_down.request(card.evaluation(set_id), lambda activity: class_grid(study, card, set_id)):
                self.classes.set_grid([])
                self._by_class.setVisible(bool(study.dataset.classes))

    def show_members(self, grid: Grid) -> None:
        self.members.set_grid(grid)
        self._of_blend.setVisible(bool(grid))

    def _show_metrics(self) -> None:
        if self._shown:
            (study, card), everything = self._shown, self._everything.isChecked()
            basis = card.result, card.tests, study.test_files, study.metric, everything
            if self._intervals.request(basis, lambda activity: metric_grid(study, card, everything, True)):
                self.metrics.set_grid(metric_grid(study, card, everything))
