"""The drop-down galleries of models and plots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from learnerapp.common.i18n import N_, _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.blend import blend_models
from learnerapp.gui.gallery_search import names_of, preset_names, search
from learnerapp.gui.model_actions import add_models
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, scrolling, search_field, tip
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.catalogue import ALL, QUICK, families, find_preset, presets
from learnerapp.session.tuning import add_optimizable

_COLUMNS = 4
_PLOT_SECTIONS = {
    N_("Results"): "summary results responses search compare pair held-out predict",
    N_("How well it predicts"): "",
    N_("Inside the model"): "equation tree forest nomogram spectral-coefficients vip optimize",
    N_("Data"): "data ranking scatter parallel spectra",
    N_("For a paper"): "combined report",
}
"""The panels of each. The one that names none takes the rest."""
_ITEM_WIDTH = 230
_ROW_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}

# By the preset that each starts from.
_OPTIMIZABLE = {
    "medium-tree": N_("Optimizable Tree"),
    "linear-discriminant": N_("Optimizable Discriminant"),
    "efficient-linear-svm": N_("Optimizable Efficient Linear"),
    "gaussian-naive-bayes": N_("Optimizable Naive Bayes"),
    "medium-gaussian-svm": N_("Optimizable SVM"),
    "medium-knn": N_("Optimizable KNN"),
    "knn": N_("Optimizable KNN"),
    "matern-52-gpr": N_("Optimizable GPR"),
    "svm-kernel": N_("Optimizable Kernel"),
    "boosted-trees": N_("Optimizable Boosting"),
    "bagged-trees": N_("Optimizable Bagging"),
    "medium-neural-network": N_("Optimizable Neural Network"),
}


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    help: str
    icon: str
    run: Callable[[], object]
    other_names: str = ""
    """What else a search finds it by."""


Sections = Sequence[tuple[str, Sequence[Entry]]]


class Gallery(QFrame):
    def __init__(self, window: QWidget, sections: Sections) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "box")
        self.items: dict[str, QPushButton] = {}
        self._room = window.size() - QSize(2 * MARGIN, 150)
        self._columns = max(1, min(_COLUMNS, self._room.width() // (_ITEM_WIDTH + 30)))
        self._names = {e.id: f"{e.name}, {title}, {e.other_names}" for title, entries in sections for e in entries}
        self.search = search_field(_("Find by name"), self._arrange)
        self.search.returnPressed.connect(self._choose_first)
        self.search.installEventFilter(self)
        self.note = label(wrap=True)
        self._grid = QGridLayout()
        self._grid.setSpacing(1)
        for index in range(self._columns):
            self._grid.setColumnMinimumWidth(index, _ITEM_WIDTH)
        self._content = holder(column(self.note, self._grid, STRETCH, margin=MARGIN))
        self._area = scrolling(self._content)
        self._top = column(self.search)
        self._top.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        self.setLayout(column(self._top, self._area, margin=1, gap=0))
        self._sections = [
            (label(title, "section"), {entry.id: self._item(entry) for entry in entries}) for title, entries in sections
        ]
        self._arrange("")

    def _arrange(self, query: str) -> None:
        self.found, notes = search(query, self._names)
        self.note.setText("\n".join(map(_, notes)) if self.found else _("Nothing here has that name."))
        self.note.setVisible(bool(self.note.text()))
        while self._grid.takeAt(0):
            pass
        top = 0
        for heading, items in self._sections:
            shown = [item for id, item in items.items() if id in self.found]
            heading.setContentsMargins(0, 6, 0, 2)
            self._grid.addWidget(heading, top, 0, 1, self._columns)
            heading.setVisible(bool(shown))
            for place, item in enumerate(shown):
                self._grid.addWidget(item, top + 1 + place // self._columns, place % self._columns)
            for item in items.values():
                item.setVisible(item in shown)
            top += 2 + len(shown) // self._columns

    def _choose_first(self) -> None:
        if self.found:
            self.items[self.found[0]].click()

    def open_below(self, anchor: QWidget) -> None:
        self.resize((self._content.sizeHint() + QSize(18, 6 + self._top.sizeHint().height())).boundedTo(self._room))
        window, corner = anchor.window(), anchor.mapToGlobal(QPoint(0, anchor.height()))
        rightmost = window.mapToGlobal(QPoint(window.width() - MARGIN, 0)).x() - self.width()
        self.move(min(corner.x(), rightmost), corner.y())
        self.show()
        # An input method, as for Chinese, types only into the active window.
        self.activateWindow()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and Down keep to their column; left to itself, Qt would go through the items in order."""
        step = _ROW_STEPS.get(event.key()) if isinstance(event, QKeyEvent) else None
        if step is None or event.type() != QEvent.Type.KeyPress or not isinstance(watched, QWidget):
            return False
        x, y = (0, -1) if watched is self.search else (watched.x(), watched.y())
        beyond: list[QWidget] = [self.items[id] for id in self.found if (self.items[id].y() - y) * step > 0]
        last = self.search if step < 0 else watched
        target = min(beyond, key=lambda item: (item.y() * step, abs(item.x() - x)), default=last)
        target.setFocus()
        self._area.ensureWidgetVisible(target)
        return True

    def _item(self, entry: Entry) -> QPushButton:
        item = self.items[entry.id] = button(entry.name, partial(self._choose, entry), entry.icon, "flat")
        item.setIconSize(QSize(20, 20))
        item.setToolTip(tip(entry.help))
        # So that Enter presses it.
        item.setAutoDefault(True)
        item.installEventFilter(self)
        return item

    def _choose(self, entry: Entry) -> None:
        self.close()
        entry.run()


def _add_optimizable(context: Context, preset_id: str) -> None:
    add_optimizable(context.session, preset_id)
    context.open_panel("search")


def model_sections(context: Context) -> Sections:
    def entry(id: str, name: str, help: str, icon: str, other_names: str = "") -> Entry:
        return Entry(id, name, help, icon, partial(add_models, context, id), other_names)

    task = context.study.task
    auto = find_preset(task, AUTO)
    sections = [
        (
            _("Get started"),
            [
                entry(AUTO, _(auto.name), _(auto.guidance), auto.family.icon, preset_names(auto)),
                entry(
                    QUICK,
                    _("All Quick-To-Train"),
                    _("The models that train in moments."),
                    "mdi6.lightning-bolt-outline",
                ),
                entry(ALL, _("All Models"), _("Every model for this task."), "mdi6.select-all"),
                Entry(
                    BLEND,
                    _("Blend"),
                    _("Combine trained models into one."),
                    "mdi6.set-merge",
                    partial(blend_models, context),
                ),
            ],
        )
    ]
    for family in families(task):
        members = [preset for preset in presets(task) if preset.family == family]
        entries = [entry(p.id, _(p.name), _(p.guidance), family.icon, preset_names(p)) for p in members]
        if len(members) > 1:
            entries.append(
                entry(f"{ALL}-{family.id}", _("All of These"), _("Every model of this family."), "mdi6.select-all")
            )
        for preset in (preset for preset in members if preset.id in _OPTIMIZABLE):
            about = _("A Bayesian search chooses its hyperparameters when it is trained.")
            run = partial(_add_optimizable, context, preset.id)
            entries.append(
                Entry(
                    f"optimizable-{preset.id}",
                    _(_OPTIMIZABLE[preset.id]),
                    about,
                    "mdi6.tune-variant",
                    run,
                    preset_names(preset),
                )
            )
        sections.append((_(family.name), entries))
    return sections


def plot_sections(context: Context) -> Sections:
    kinds = [kind for kind in PANELS.values() if kind.gallery == "learn" and applies(kind, context.study)]
    entries = [
        Entry(k.id, _(k.name), _(k.help), k.icon, partial(context.open_panel, k.id), names_of(k.name))
        for k in kinds
        if k.offered(context.study)
    ]
    named = " ".join(_PLOT_SECTIONS.values()).split()
    sections = (
        (_(title), [entry for entry in entries if (entry.id in ids.split() if ids else entry.id not in named)])
        for title, ids in _PLOT_SECTIONS.items()
    )
    return [(title, own) for title, own in sections if own]
