"""The panel for any kind of chart, with a form for its options."""

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, still_valid
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.decision import DecisionForm
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, button, label
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.kind import ChartKind
from learnerapp.plots.specs.marks import Chart, Pick
from learnerapp.plots.specs.sources import set_choices
from learnerapp.session import cards
from learnerapp.session.drawing import analyzed, check_needs, draw
from learnerapp.session.figures import pinned
from learnerapp.study.figures import FigureSpec
from learnerapp.study.sets import VALIDATION

_SET = ":set"
_WITH_DECISION = ("roc", "precision-recall")


class ChartPanel(Panel):
    def __init__(self, context: Context, kind: ChartKind, on_test: bool = False) -> None:
        super().__init__(context)
        self.kind, self._on_test = kind, on_test
        self._offered_for: object = None
        self._offered: tuple[Parameter, ...] = ()
        self.figure = FigureView(context)
        self.figure.picked.connect(self._picked)
        self.figure.marker_moved.connect(self._threshold_moved)
        self.stage = Stage(self.figure)
        self.sets = ParameterForm(stacked=True)
        self.sets.edited.connect(lambda _id, chosen: self.session.show_test_set(chosen))
        self.form = ParameterForm(stacked=True)
        self.form.edited.connect(self.choose)
        self.decision = DecisionForm(context, stacked=True, with_threshold=not on_test)
        annotating = (_("Save with the Table…"), self._save_annotated, "mdi6.table-plus", "flat")
        self._outputs = self.figure.buttons(*([button(*annotating)] if kind.drawing.annotated else []))
        self._drawing = self.background(self._show, self._refuse)
        self._annotating = self.background(
            lambda table: save_table(context, table, file_stem(context, _(kind.name))), context.report
        )
        about = label(_(kind.help), "muted", wrap=True)
        self.setLayout(
            with_side(self.stage, self.sets, self.form, self.decision, about, STRETCH, outputs=self._outputs)
        )

    @property
    def drawn(self) -> bool:
        return self.stage.ready and self._drawing.activity is None

    @property
    def _set_id(self) -> str:
        return self.session.test_set if self._on_test else VALIDATION

    def refresh(self) -> None:
        view = View(self.session.study, self.card, self._set_id)
        self._offer_sets()
        self.decision.show_card(self.card if self.kind.id in _WITH_DECISION else None)
        try:
            check_needs(self.kind, view)
            view = self._with_options(view)
        except InputError as error:
            self._drawing.forget()
            self._offered_for = None
            self.form.set((), {})
            self._refuse(error)
            return
        slow = self.kind.drawing.request is not None or self.kind.needs == "fitted"
        subject = (self._basis(view), view.options, view.study.presentation.names, view.card and view.card.title)
        # A plot may overlay the other models, but what a worker computes depends on one at most.
        others = [] if slow else [(card.result, card.tests, card.own_name) for card in view.study.cards]
        spec = pinned(view.study, self.kind, view.card, view.set_id, view.options)
        self._drawing.request(
            (subject, others, view.study.defaults.predictors),
            lambda activity: (draw(self.session, activity, self.kind, view), spec),
            _(self.kind.name) if slow else "",
        )
        self.stage.show_background(self._drawing, self.refresh)
        self._outputs.setEnabled(self.stage.ready)

    def _offer_sets(self) -> None:
        choices = set_choices(self.session.study.test_sets if self._on_test else ())
        help = N_("The set that the plots of the Test tab show.")
        offered = [Parameter(_SET, N_("Test set"), help, "choice", None, choices=choices)] * (len(choices) > 1)
        self.sets.set(offered, {_SET: self._set_id})
        self.sets.setVisible(bool(offered))

    def _basis(self, view: View) -> object:
        study, card = view.study, view.card
        rows = study.problem_or_none, study.positive, study.test_files, view.set_id, study.defaults
        if self.kind.needs in ("table", "models") or card is None:
            return rows
        return rows, card.number, card.result, card.final, card.tests.get(view.set_id)

    def _with_options(self, view: View) -> View:
        """With the choices that are still among those on offer."""
        basis = (
            self._basis(view),
            dict(self.chosen),
            [(c.title, c.starred) for c in view.study.trained],
            view.study.metric,
            view.study.defaults,
        )
        if basis != self._offered_for:
            self._offered_for, self._offered = basis, self.kind.drawing.options(view)
        options = still_valid(self._offered, self.chosen)
        self.form.set(self._offered, options)
        return View(view.study, view.card, view.set_id, options)

    def _show(self, drawn: tuple[Chart, FigureSpec]) -> None:
        self.figure.show_figure(*drawn)
        self.stage.show_content()
        self._outputs.setEnabled(True)

    def _refuse(self, error: LearnerError) -> None:
        self.stage.show_message(str(error))
        self._outputs.setEnabled(False)

    def _picked(self, pick: Pick) -> None:
        if len(pick.rows):
            file = self.session.study.row_set(self._set_id).file_name if self._on_test else ""
            self.context.open_panel("rows", (pick, self.card, file))
        elif self.kind.needs == "models" and self.session.find(str(pick.key)):
            self.session.select(str(pick.key))

    def _threshold_moved(self, threshold: float) -> None:
        if self.card and not self._on_test:
            cards.set_threshold(self.session, self.card, threshold)

    def _save_annotated(self) -> None:
        annotated, view = self.kind.drawing.annotated, self._with_options(View(self.session.study, self.card))
        assert annotated is not None
        self._annotating.request(
            object(), lambda activity: annotated(analyzed(self.session, activity, self.kind, view)), _(self.kind.name)
        )
