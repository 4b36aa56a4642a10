"""The list of models beside the workspace."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListView, QMenu, QWidget

from learnerapp.common.i18n import _
from learnerapp.gui.card_painter import CardLook, CardPainter
from learnerapp.gui.context import Context
from learnerapp.gui.style import GAP
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import STRETCH, column, label, row, rule, tip
from learnerapp.gui.widgets.response_switcher import ResponseSwitcher
from learnerapp.gui.widgets.tables import ROOT, Index, Role
from learnerapp.learn.metrics.catalogue import Metric, metrics
from learnerapp.session.cards import set_metric, sort_key, toggle_star
from learnerapp.study.results_table import STATUS_LABELS, Measure, describe_settings, measures, place
from learnerapp.study.study import Card, Status

_BY_NUMBER = "number"


class CardModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.looks: list[CardLook] = []

    def set(self, looks: list[CardLook]) -> None:
        if len(looks) != len(self.looks):
            self.beginResetModel()
            self.looks = looks
            self.endResetModel()
        elif looks != self.looks:
            self.looks = looks
            self.dataChanged.emit(self.index(0), self.index(len(looks) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.looks)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        look = self.looks[index.row()]
        if role == Role.DisplayRole:
            return f"{look.number} {look.name} {look.score} {look.detail}"
        return tip(f"{look.number} {look.name}", look.detail, look.guidance) if role == Role.ToolTipRole else None


class CardList(QWidget):
    def __init__(self, context: Context, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._session = context.session
        self._refreshing = False
        self._looks: dict[object, CardLook] = {}
        self._measures: dict[str, Measure] = {}
        self._metric: Metric | None = None
        self.order = ComboBox(_("Sort by"))
        self.order.setToolTip(tip(_("Sorting by a metric also makes it the one that decides which model is best.")))
        self._list_orders()
        self.order.activated.connect(self._sort)
        self.model = CardModel(self)
        self.view = QListView(uniformItemSizes=True)
        self.view.setObjectName("cards")
        self.view.setAccessibleName(_("Models"))
        self.view.setMouseTracking(True)
        self.view.setModel(self.model)
        painter = CardPainter(self.view, lambda row: self.model.looks[row])
        painter.star_clicked.connect(self._star)
        self.view.setItemDelegate(painter)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.selectionModel().currentChanged.connect(self._select)
        self.view.pressed.connect(self._select)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.menu = QMenu(self)
        self.menu.addActions(actions)
        self.addActions([action for action in actions if action.shortcutContext() != Qt.ShortcutContext.WindowShortcut])
        top = row(label(_("Models"), "section"), STRETCH, label(_("Sort by"), "muted"), self.order, margin=GAP)
        self.responses = ResponseSwitcher(context) if len(context.project.sessions) > 1 else None
        self.setLayout(column(*([self.responses, rule()] if self.responses else []), top, self.view, gap=0))
        self.setMinimumWidth(230)

    def _list_orders(self) -> None:
        study = self._session.study
        self._metric = study.metric
        self._measures = {m.id: m for m in measures(study) if "_test" not in m.id and "_raw" not in m.id}
        self.order.clear()
        self.order.addItem(_("Model number"), _BY_NUMBER)
        for measure in self._measures.values():
            if measure.default:
                self.order.addItem(measure.label, measure.id)
                self.order.setItemData(self.order.count() - 1, tip(measure.help), Role.ToolTipRole)
        self.order.setCurrentIndex(self.order.findData(study.metric.id))

    def _sort(self) -> None:
        if any(metric.id == self.order.currentData() for metric in metrics(self._session.study.task)):
            set_metric(self._session, self.order.currentData())
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        if self.responses:
            self.responses.refresh()
        if session.study.metric is not self._metric:
            self._list_orders()
        cards = sorted(session.study.cards, key=lambda card: sort_key(card.number))
        measure = self._measures.get(self.order.currentData())
        if measure:
            cards.sort(key=lambda card: place(measure, card))
        shown = measure or self._measures[session.study.metric.id]
        best = session.study.best()
        self._refreshing = True
        states = [(card, shown.id, card is best, session.progress.get(card.number)) for card in cards]
        self._looks = {
            state: self._looks.get(state) or self._look(card, shown.text(card), card is best)
            for card, state in zip(cards, states, strict=True)
        }
        self.model.set(list(self._looks.values()))
        numbers = [card.number for card in cards]
        if session.selected in numbers and self.view.currentIndex().row() != numbers.index(session.selected):
            self.view.setCurrentIndex(self.model.index(numbers.index(session.selected)))
        self._refreshing = False

    def _look(self, card: Card, score: str, best: bool) -> CardLook:
        session = self._session
        share = session.progress.get(card.number) if card.status is Status.TRAINING else None
        parts = [str(card.error or "") or ("" if card.result else _(STATUS_LABELS[card.status]))]
        if share is not None:
            folds = session.study.problem.split.folds
            parts.append(f"{share:.0%}" if card.search else f"{round(share * folds)}/{folds}")
        if card.result and card.search:
            parts.append(_("Corrected score"))
        if card.final:
            parts.append(_("Retrained on all data"))
        parts.append(describe_settings(card.recipe) or ("" if any(parts) else _(card.recipe.preset.family.name)))
        detail = " · ".join(filter(None, parts))
        return CardLook(
            card.number,
            card.name,
            card.recipe.preset.family.icon,
            card.status,
            score,
            detail,
            share,
            card.starred,
            best,
            _(card.recipe.preset.guidance),
        )

    def _select(self, index: QModelIndex) -> None:
        if (
            not self._refreshing
            and index.isValid()
            and self._session.find(number := self.model.looks[index.row()].number)
        ):
            self._session.select(number)

    def _star(self, number: str) -> None:
        if card := self._session.find(number):
            toggle_star(self._session, card)

    def _show_menu(self, point: QPoint) -> None:
        self.menu.popup(self.view.viewport().mapToGlobal(point))
