"""The tabs of buttons across the top, in the order of the work."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QTabWidget, QToolButton, QWidget

from learnerapp.common.i18n import N_, _
from learnerapp.gui import conditions
from learnerapp.gui.actions import Actions
from learnerapp.gui.context import Context
from learnerapp.gui.icons import icon
from learnerapp.gui.panels.catalogue import PANELS
from learnerapp.gui.pending_edits import EditCommitter
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, rule, set_role, tip


@dataclass(frozen=True)
class Group:
    title: str
    items: tuple[str | tuple[str, ...], ...]
    """A command is a large button, and a tuple of them a stack of small ones, of which three show at a time."""
    step: int = 0


def _plots(tab: str) -> tuple[str, ...]:
    return tuple(f"show-{panel.id}" for panel in PANELS.values() if panel.gallery == tab)


def _steps(ids: str) -> tuple[str, ...]:
    return tuple(f"step-{id}" for id in ids.split())


_MAIN_PLOTS = ("show-confusion", "show-roc", "show-predicted-actual", "show-residuals", "show-ranking")
_TEST_PLOTS = tuple(f"{id}-test" for id in _MAIN_PLOTS if f"{id}-test" in _plots("test"))
_TEST_CURVES = tuple(
    f"show-{id}-test" for id in ("precision-recall", "calibration", "decision-curve", "response", "qq")
)
_OTHER_TEST_PLOTS = tuple(id for id in _plots("test") if id not in (*_TEST_PLOTS, *_TEST_CURVES))
_PLAIN_ICONS = ("open", "train")
"""The first commands of the stacks that need their labels least."""
_PREDICT = Group(N_("Predict"), ("predict",), 6)
_EXPORT = Group(N_("Export"), (("export-model", "report", "script"),))
_TABS = {
    N_("Learn"): (
        Group(N_("Data"), ("new", ("open", "save", "show-data")), 1),
        Group(N_("Models"), (("add-quick", "add-all"), "models"), 2),
        Group(N_("Train"), ("train-all", ("train", "stop")), 3),
        Group(N_("Tune"), ("tune",), 4),
        Group(N_("Final"), ("retrain",), 5),
        _PREDICT,
        Group(N_("Options"), (("features", "pca", "costs"), ("preparation", "validation"))),
        Group(N_("Plots"), (_MAIN_PLOTS, "plots")),
        _EXPORT,
    ),
    N_("Data"): (
        Group(N_("Table"), ("show-data", "roles")),
        Group(
            N_("Columns"),
            (
                "step-formula",
                _steps("blanks fill_down recode"),
                _steps("rename retype drop"),
                (*_steps("numbers not_detected"), "display-names"),
            ),
        ),
        Group(N_("Rows"), _steps("filter exclude")),
        Group(N_("Other tables"), _steps("join append")),
        Group(N_("Reshape"), (_steps("aggregate pivot transpose"),)),
        Group(N_("Changes"), ("undo", "redo")),
        Group(N_("Files"), (("load-steps", "save-steps", "save-clean"),)),
    ),
    N_("Test"): (
        Group(N_("Test rows"), ("test-file", "test-share", "test-sets")),
        Group(N_("Test"), ("test-all", ("test", "stop"))),
        Group(N_("Test results"), ("show-results", *_TEST_PLOTS, _TEST_CURVES, _OTHER_TEST_PLOTS, "show-held-out")),
        _PREDICT,
        _EXPORT,
    ),
    N_("Explain"): (
        Group(N_("Why the selected model predicts what it does"), _plots("explain")),
        Group(N_("Best inputs"), ("show-optimize",)),
        _EXPORT,
    ),
    N_("Explore"): (
        Group(N_("Data"), ("new", "show-data")),
        Group(N_("Structure in the data"), _plots("explore")),
        Group(N_("Export"), ("report", "show-report")),
    ),
}


class Toolstrip(QTabWidget):
    def __init__(self, context: Context, actions: Actions, corner: QWidget) -> None:
        super().__init__()
        self.setAccessibleName(_("Toolstrip"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._context = context
        self._folded = False
        self._typing = EditCommitter(self)
        self._galleries = {
            "models": self._gallery(
                "models",
                _("Model Gallery"),
                _("Choose models one by one, or by family."),
                "mdi6.view-grid-plus-outline",
            ),
            "plots": self._gallery(
                "plots",
                _("More Plots"),
                _("All plots and results."),
                "mdi6.chart-scatter-plot",
            ),
        }
        self._actions = actions | self._galleries
        self.buttons: dict[str, list[QToolButton]] = {}
        self._states: dict[str, tuple[bool, bool, str, bool]] = {}
        self._units: list[list[QToolButton]] = []
        """The buttons that keep or lose their labels together."""
        for title, groups in _TABS.items():
            parts = [part for group in groups for part in (self._group(group), rule(vertical=True))]
            self.addTab(holder(column(row(*parts, STRETCH, margin=4, gap=4), rule(), gap=0), "surface"), _(title))
        self.setCornerWidget(corner)
        self.currentChanged.connect(self._fit)
        self.tabBarClicked.connect(lambda: self.toggle_folded() if self._folded else None)
        self._fit()

    def refresh(self) -> None:
        for action in self._galleries.values():
            action.setEnabled(not conditions.response(self._context))
        wanted = conditions.next_step(self._context)[0]
        refit = False
        for id, buttons in self.buttons.items():
            action = self._actions[id]
            visible, enabled, tooltip, marked = state = (
                action.isVisible(),
                action.isEnabled(),
                action.toolTip(),
                id == wanted,
            )
            if state == self._states.get(id):
                continue
            self._states[id] = state
            for button in buttons:
                refit |= button.isHidden() == visible
                button.setHidden(not visible)
                button.setEnabled(enabled)
                button.setToolTip(tooltip)
                set_role(button, marked, "next")
        if refit:
            self._fit()

    def show_tab(self, title: str) -> None:
        """By its English title."""
        self.setCurrentIndex(list(_TABS).index(title))

    def toggle_folded(self) -> None:
        """Folded, only its tabs show, which leaves a low screen to the plots."""
        self._folded = not self._folded
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return (
            QSize(super().sizeHint().width(), self.tabBar().sizeHint().height() + 1)
            if self._folded
            else super().sizeHint()
        )

    minimumSizeHint = sizeHint

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """In a narrow window, buttons give up their labels: the plainest icons first, and the large ones last."""
        page, bare = self.currentWidget(), list[list[QToolButton]]()
        units = [unit for unit in reversed(self._units) if page.isAncestorOf(unit[0])]

        def fits() -> bool:
            for layout in page.findChildren(QLayout):
                layout.invalidate()
            return page.sizeHint().width() <= self.width()

        for unit in units:
            _show_labels(unit, True)
        for unit in sorted(units, key=lambda own: (own[0].property("large"), own[0].objectName() not in _PLAIN_ICONS)):
            if fits():
                break
            _show_labels(unit, False)
            bare.append(unit)
        # The last to give way may have left room for a narrower one.
        for unit in reversed(bare[:-1]):
            _show_labels(unit, True)
            _show_labels(unit, fits())

    def _gallery(self, id: str, name: str, help: str, icon_name: str) -> QAction:
        action = QAction(icon(icon_name), name, self)
        action.setToolTip(tip(help))
        action.triggered.connect(lambda: self._open_gallery(id))
        return action

    def _open_gallery(self, id: str) -> None:
        from learnerapp.gui.gallery import Gallery, model_sections, plot_sections

        sections = model_sections if id == "models" else plot_sections
        Gallery(self.window(), sections(self._context)).open_below(self.buttons[id][0])

    def _group(self, group: Group) -> QLayout:
        items = [self._button(item, large=True) if isinstance(item, str) else self._stack(item) for item in group.items]
        title = label(
            f"{group.step}  {_(group.title)}" if group.step else _(group.title), "step" if group.step else "muted"
        )
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(STRETCH, *items, STRETCH, gap=0)
        for index in (0, buttons.count() - 1):
            buttons.setStretch(index, 0)
        return column(buttons, title, gap=1, grow=buttons)

    def _stack(self, ids: tuple[str, ...]) -> QLayout:
        buttons = [self._button(id, large=False) for id in ids]
        self._units.append(buttons)
        return column(*buttons, STRETCH, gap=0)

    def _button(self, id: str, large: bool) -> QToolButton:
        action = self._actions[id]
        button = QToolButton()
        button.setObjectName(id)
        button.setProperty("large", large)
        button.setAccessibleName(action.text())
        # Not setDefaultAction(), which would put the text back on one line whenever the action changes.
        button.setText(_two_lines(action.text()) if large else action.text())
        button.setIcon(action.icon())
        button.clicked.connect(action.trigger)
        button.installEventFilter(self._typing)
        if large:
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
            button.setMinimumWidth(48)
            self._units.append([button])
        button.setIconSize(QSize(30, 30) if large else QSize(17, 17))
        self.buttons.setdefault(id, []).append(button)
        return button


def _show_labels(buttons: list[QToolButton], shown: bool) -> None:
    style = Qt.ToolButtonStyle
    for button in buttons:
        labeled = style.ToolButtonTextUnderIcon if button.property("large") else style.ToolButtonTextBesideIcon
        button.setToolButtonStyle(labeled if shown else style.ToolButtonIconOnly)


def _two_lines(text: str) -> str:
    """Broken between words, nearest its middle. One word gets an empty second line, so that all icons are level."""
    # Chinese has no spaces, and only after "and" is a word sure to end.
    breaks = [index + 1 for index, letter in enumerate(text) if letter in " 和与"]
    middle = min(breaks, key=lambda index: abs(index - 1 - len(text) / 2), default=len(text))
    return f"{text[:middle].rstrip()}\n{text[middle:]}"
