"""The cells of the results table."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont

from learnerapp.common.i18n import _
from learnerapp.gui.icons import icon
from learnerapp.gui.style import current_theme
from learnerapp.gui.widgets.parts import tip
from learnerapp.gui.widgets.tables import RIGHT, ROOT, Index, Role
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.study.results_table import (
    STATUS_LABELS,
    Measure,
    describe_settings,
    marked_name,
    place,
)
from learnerapp.study.study import Card

LEADING = 2
"""The columns before the measures: the number and the name."""
CellIntervals = dict[tuple[str, str], tuple[float | None, Limits]]
"""By card number and column label: a value, and the interval that was found for it."""


class ResultsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.columns: list[Measure] = []
        self.warnings: dict[str, list[str]] = {}
        self.limits: CellIntervals = {}
        self._best: list[float | None] = []
        self._warning = icon("mdi6.alert-outline", "warning")

    def set(self, cards: list[Card], columns: list[Measure]) -> None:
        self.beginResetModel()
        self.cards, self.columns = cards, columns
        self._best = [measure.value(min(cards, key=partial(place, measure))) if cards else None for measure in columns]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.cards)

    def columnCount(self, parent: Index = ROOT) -> int:
        return LEADING + len(self.columns) + 1

    def measure(self, column: int) -> Measure | None:
        return self.columns[column - LEADING] if 0 <= column - LEADING < len(self.columns) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        measure = self.measure(section)
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return measure.label if measure else ("#", _("Model"), _("Remarks"))[min(section, LEADING)]
        return tip(measure.help) if measure and role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        card, column = self.cards[index.row()], index.column()
        if measure := self.measure(column):
            return self._measured(card, measure, self._best[column - LEADING], role)
        if column < LEADING:
            if role == Role.ToolTipRole:
                return tip(marked_name(card, card.title), _(card.recipe.preset.guidance))
            return (card.number, marked_name(card, card.name))[column] if role == Role.DisplayRole else None
        if role in (Role.DisplayRole, Role.ToolTipRole):
            state = "" if card.result else str(card.error or _(STATUS_LABELS[card.status]))
            remarks = [
                text for text in (state, *self.warnings.get(card.number, ()), describe_settings(card.recipe)) if text
            ]
            return "  ".join(remarks) if role == Role.DisplayRole else tip(*remarks)
        if role == Role.DecorationRole and (card.error or self.warnings.get(card.number)):
            return self._warning
        return QColor(current_theme().muted) if role == Role.ForegroundRole else None

    def _measured(self, card: Card, measure: Measure, best: float | None, role: int) -> Any:
        if role == Role.DisplayRole:
            value, limits = self.limits.get((card.number, measure.label), (None, None))
            return measure.text(card, limits if value == measure.value(card) else None)
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.FontRole and best is not None and measure.value(card) == best:
            font = QFont()
            font.setBold(True)
            return font
        if role == Role.ToolTipRole and math.isnan(measure.value(card) or 0):
            return tip(measure.why_undefined)
        return None
