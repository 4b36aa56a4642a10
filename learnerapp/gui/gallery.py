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
from learnerapp.gui.model_actions import add_models
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, scrolling, tip
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.catalogue import ALL, QUICK, families, find_preset, presets
from learnerapp.session.tuning import add_optimizable

_COLUMNS = 4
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


Sections = Sequence[tuple[str, Sequence[Entry]]]


class Gallery(QFrame):
    def __init__(self, window: QWidget, sections: Sections) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "box")
        self.items: dict[str, QPushButton] = {}
        self._room = window.size() - QSize(2 * MARGIN, 150)
        columns = max(
            1, min(_COLUMNS, self._room.width() // (_ITEM_WIDTH + 30), max(len(e) for _t, e in sections) // 2)
        )
        grid = QGridLayout()
        grid.setSpacing(1)
        for title, entries in sections:
            heading = label(title, "section")
            heading.setContentsMargins(0, 6, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, columns)
            top = grid.rowCount()
            for place, entry in enumerate(entries):
                grid.addWidget(self._item(entry), top + place // columns, place % columns)
        for index in range(columns):
            grid.setColumnMinimumWidth(index, _ITEM_WIDTH)
        self._content = holder(column(grid, STRETCH, margin=MARGIN))
        self._area = scrolling(self._content)
        self.setLayout(column(self._area, margin=1))

    def open_below(self, anchor: QWidget) -> None:
        self.resize((self._content.sizeHint() + QSize(18, 6)).boundedTo(self._room))
        window, corner = anchor.window(), anchor.mapToGlobal(QPoint(0, anchor.height()))
        rightmost = window.mapToGlobal(QPoint(window.width() - MARGIN, 0)).x() - self.width()
        self.move(min(corner.x(), rightmost), corner.y())
        self.show()
        next(iter(self.items.values())).setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and Down keep to their column; left to itself, Qt would go through the items in order."""
        step = _ROW_STEPS.get(event.key()) if isinstance(event, QKeyEvent) else None
        if step is None or event.type() != QEvent.Type.KeyPress or not isinstance(watched, QWidget):
            return False
        beyond = [item for item in self.items.values() if (item.y() - watched.y()) * step > 0]
        target = min(beyond, key=lambda item: (item.y() * step, abs(item.x() - watched.x())), default=watched)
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
    def entry(id: str, name: str, help: str, icon: str) -> Entry:
        return Entry(id, name, help, icon, partial(add_models, context, id))

    task = context.study.task
    auto = find_preset(task, AUTO)
    sections = [
        (
            _("Get started"),
            [
                entry(AUTO, _(auto.name), _(auto.guidance), auto.family.icon),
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
        entries = [entry(preset.id, _(preset.name), _(preset.guidance), family.icon) for preset in members]
        if len(members) > 1:
            entries.append(
                entry(f"{ALL}-{family.id}", _("All of These"), _("Every model of this family."), "mdi6.select-all")
            )
        for preset in (preset for preset in members if preset.id in _OPTIMIZABLE):
            about = _("A Bayesian search chooses its hyperparameters when it is trained.")
            run = partial(_add_optimizable, context, preset.id)
            entries.append(
                Entry(f"optimizable-{preset.id}", _(_OPTIMIZABLE[preset.id]), about, "mdi6.tune-variant", run)
            )
        sections.append((_(family.name), entries))
    return sections


def plot_sections(context: Context) -> Sections:
    kinds = [kind for kind in PANELS.values() if kind.gallery == "learn" and applies(kind, context.study)]
    entries = [
        Entry(k.id, _(k.name), _(k.help), k.icon, partial(context.open_panel, k.id))
        for k in kinds
        if k.offered(context.study)
    ]
    return [(_("Plots and results"), entries)]
