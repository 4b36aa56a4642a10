"""Several plots as one figure, with panels a, b, c."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QMenu

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.figure import FigureDialog, copy_caption, copy_figure
from learnerapp.gui.dialogs.figure_editor import FigureEditor
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import REPORT_ICON, add_to_report
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.form import ComboBox, ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, button, caption, column, fill_page, holder, label, row, tool_button
from learnerapp.gui.widgets.preview import PaperPreview, chosen_size
from learnerapp.gui.widgets.side_column import OutputButtons, with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.jobs.activity import Activity
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.plots.specs.editing import with_display_names
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import PaperFigure, combined, for_paper
from learnerapp.session.figures import draw_in_workers, drawn_panels, figure_name, pinned
from learnerapp.session.presentation import set_combined
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.report_items import ReportItem
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study

_COLUMNS = Parameter(
    "columns",
    N_("Panels in a row"),
    N_("How many panels stand side by side."),
    "choice",
    "2",
    choices=tuple(Choice(count, count, literal=True) for count in "1234"),
)
_Built = list[tuple[int, Chart]]
"""For each panel, the place of its response and its chart, unedited."""


class CombinedPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sessions = context.project.sessions
        self._index = max(0, len(self._figures) - 1)
        """Of the figure on show. One past the last is a new one, which is kept once it has a panel."""
        self._built: _Built = []
        self._listed: object = None
        self._shown: object = None
        self.preview, self.caption = PaperPreview(self.background), label(role="muted", wrap=True)
        self.preview.double_clicked.connect(self._edit_at)
        self.caption.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.stage = Stage(holder(column(self.preview, self.caption, margin=MARGIN, grow=self.preview)))
        self.chooser, self.list, self.form = ComboBox(_("Combined figure")), QListWidget(), ParameterForm()
        self.chooser.activated.connect(self._choose)
        self.list.setAccessibleName(_("Panels"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        fill_page(self.list, 80)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.list.doubleClicked.connect(lambda: self.edit_panel())
        self.form.edited.connect(lambda _id, count: self._keep(replace(self.spec, columns=int(count))))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._offer_plots)
        self.add_button = button(_("Add Plot"), lambda: None, "mdi6.plus")
        self.add_button.setMenu(self.menu)
        self.up_button = tool_button(_("Move Up"), "mdi6.arrow-up", partial(self._move, -1))
        self.down_button = tool_button(_("Move Down"), "mdi6.arrow-down", partial(self._move, 1))
        self.edit_button = tool_button(_("Edit Panel…"), "mdi6.pencil-outline", self.edit_panel)
        self.remove_button = tool_button(_("Remove"), "mdi6.close", self._remove)
        tools = self.add_button, STRETCH, self.up_button, self.down_button, self.edit_button, self.remove_button
        commands: list[tuple[str, Callable[[], object], str]] = [
            (_("Edit Figure…"), self.edit, "mdi6.pencil-outline"),
            (_("Copy Figure"), lambda: copy_figure(context, self.paper()), "mdi6.content-copy"),
            (_("Copy Caption"), lambda: copy_caption(context, self.paper()), "mdi6.text-short"),
            (_("Save Figure…"), lambda: context.show(FigureDialog(context, self.paper())), "mdi6.image-outline"),
            (_("Add to Report"), lambda: add_to_report(context, ReportItem(figure=self.spec)), REPORT_ICON),
        ]
        self._outputs = OutputButtons(*(button(*command, "flat") for command in commands))
        self._drawing = self.background(self._take, self._refuse)
        self.setLayout(
            with_side(
                self.stage, self.chooser, self.list, row(*tools, gap=0), self.form, outputs=self._outputs, width=270
            )
        )

    @property
    def spec(self) -> FigureSpec:
        return self._figures[self._index] if self._index < len(self._figures) else FigureSpec(COMBINED)

    def receive(self, argument: FigureSpec) -> None:
        """A plot to add."""
        self._keep(replace(self.spec, panels=(*self.spec.panels, argument)))
        self.list.setCurrentRow(len(self.spec.panels) - 1)

    def refresh(self) -> None:
        self._index = min(self._index, len(self._figures))
        studies, spec = [session.study for session in self._sessions], self.spec
        self._list()
        if not spec.panels:
            self._drawing.forget()
            self._refuse(_("Press Add Plot, or Add to Combined Figure beside any plot, to make one figure of several."))
            return
        # Edits need no new charts.
        data = [(s.problem_or_none, s.positive, s.test_files, s.trained, s.presentation.names) for s in studies]
        plots = [replace(panel, edits={}) for panel in spec.panels]
        if self._drawing.request((plots, data), partial(self._build, studies, plots), _("Combined figure")):
            self._built = []
        self.stage.show_background(self._drawing, self.refresh)
        if self._built and self._shown != (shown := (self._built, spec, [study.presentation for study in studies])):
            self._shown, figure = shown, self.paper()
            self.preview.show_chart(figure.chart, chosen_size(self.context, figure.chart))
            self.caption.setText(figure.caption)
        self._enable_buttons()

    def state(self) -> dict[str, Any]:
        return {"figure": self._index}

    def restore(self, state: dict[str, Any]) -> None:
        if isinstance(index := state.get("figure"), int) and index >= 0:
            self._index = min(index, len(self._figures))

    def paper(self) -> PaperFigure:
        return self._paper(self.spec, self._built)

    def edit(self) -> None:
        spec, built = self.spec, self._built
        blank = replace(self.paper().chart, title="")
        self._open_editor(
            blank,
            self.session.study,
            spec,
            lambda edits: self._paper(replace(spec, edits=edits), built),
            lambda edits: replace(spec, edits=edits),
        )

    def _edit_at(self, across: float, down: float) -> None:
        """The panel at these shares of the picture. Its rows are taken to be equally high."""
        count = len(self.spec.panels)
        columns = max(1, min(self.spec.columns, count))
        self.list.setCurrentRow(min(int(down * -(-count // columns)) * columns + int(across * columns), count - 1))
        self.edit_panel()

    def edit_panel(self) -> None:
        spec, built, place = self.spec, self._built, self.list.currentRow()
        if built and place >= 0:
            study, panel = self._sessions[built[place][0]].study, spec.panels[place]

            def changed(edits: Settings) -> FigureSpec:
                return replace(spec, panels=_with(spec.panels, place, [replace(panel, edits=edits)]))

            chart = with_display_names(study, built[place][1])
            self._open_editor(chart, study, panel, lambda edits: self._paper(changed(edits), built), changed)

    @property
    def _figures(self) -> tuple[FigureSpec, ...]:
        return self.session.study.presentation.combined

    def _open_editor(
        self,
        chart: Chart,
        study: Study,
        spec: FigureSpec,
        printed: Callable[[Settings], PaperFigure],
        changed: Callable[[Settings], FigureSpec],
    ) -> None:
        inherited = study.presentation.edits_of(replace(spec, edits={}))
        self.context.show(
            FigureEditor(self.context, chart, inherited, spec.edits, printed, lambda edits: self._keep(changed(edits)))
        )

    def _paper(self, spec: FigureSpec, built: _Built) -> PaperFigure:
        pairs = zip(built, spec.panels, strict=True)
        panels = [for_paper(self._sessions[place].study, chart, panel) for (place, chart), panel in pairs]
        return combined(panels, spec.columns, self.session.study.presentation.edits_of(spec))

    def _build(self, studies: list[Study], plots: list[FigureSpec], activity: Activity) -> _Built:
        own = studies[self._sessions.index(self.session)]
        drawn = drawn_panels(own, plots, None, studies, draw_in_workers(self._sessions, activity))
        return [(studies.index(study), chart) for study, chart in drawn]

    def _take(self, built: _Built) -> None:
        self._built = built
        self.stage.show_content()
        self.refresh()

    def _refuse(self, why: LearnerError | str) -> None:
        self._built = []
        self.stage.show_message(str(why))
        self._enable_buttons()

    def _keep(self, spec: FigureSpec) -> None:
        """A figure goes with its last panel."""
        set_combined(self._sessions, _with(self._figures, self._index, [spec] if spec.panels else []))
        self.refresh()

    def _choose(self, index: int) -> None:
        self._index = index
        self.refresh()

    def _move(self, step: int) -> None:
        panels, place = list(self.spec.panels), self.list.currentRow()
        panels.insert(place + step, panels.pop(place))
        self._keep(replace(self.spec, panels=tuple(panels)))
        self.list.setCurrentRow(place + step)

    def _remove(self) -> None:
        self._keep(replace(self.spec, panels=_with(self.spec.panels, self.list.currentRow(), [])))

    def _list(self) -> None:
        study, spec = self.session.study, self.spec
        figures = [*(figure_name(study, figure) for figure in self._figures), _("New figure")]
        panels = [
            f"{letter}   {figure_name(study, own)}" for letter, own in zip(ascii_lowercase, spec.panels, strict=False)
        ]
        if self._listed != (figures, panels):
            self._listed = figures, panels
            self.chooser.clear()
            self.chooser.addItems(figures)
            self.list.clear()
            self.list.addItems(panels)
        self.chooser.setCurrentIndex(self._index)
        self.form.set([_COLUMNS], {_COLUMNS.id: str(min(max(spec.columns, 1), 4))})

    def _offer_plots(self) -> None:
        """Of the selected model, with the usual options."""
        study, card = self.session.study, self.card
        self.menu.clear()
        posed = study.problem_or_none is not None
        kinds = [kind for kind in CHARTS if kind.needs == "table" or (posed and study.task in kind.tasks)]
        kinds = [kind for kind in kinds if kind.suits_data(study) and (not card or kind.suits_model(card.recipe))]
        groups = [
            (_("Learn"), VALIDATION, [kind for kind in kinds if kind.tab == "learn" or kind.id == "ranking"]),
            *((each.name, each.id, [kind for kind in kinds if kind.for_test]) for each in study.test_sets),
            (_("Explain"), VALIDATION, [kind for kind in kinds if kind.tab == "explain"]),
            (_("Explore"), VALIDATION, [kind for kind in kinds if kind.tab == "explore"]),
        ]
        for title, set_id, own in groups:
            group = self.menu.addMenu(caption(title))
            group.setEnabled(bool(own))
            for kind in own:
                group.addAction(caption(_(kind.name)), partial(self.receive, pinned(study, kind, card, set_id)))

    def _enable_buttons(self) -> None:
        place, count = self.list.currentRow(), len(self.spec.panels)
        self.up_button.setEnabled(place > 0)
        self.down_button.setEnabled(0 <= place < count - 1)
        self.remove_button.setEnabled(place >= 0)
        self.edit_button.setEnabled(place >= 0 and bool(self._built))
        self.form.setEnabled(count > 0)
        self._outputs.setEnabled(bool(self._built))


def _with(specs: Sequence[FigureSpec], place: int, new: Sequence[FigureSpec]) -> tuple[FigureSpec, ...]:
    return *specs[:place], *new, *specs[place + 1 :]
