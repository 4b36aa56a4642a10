"""Changing the table of the open session."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from learnerapp.common.i18n import N_, _
from learnerapp.data.doubts import OFF, Answers, Doubt, Unanswered
from learnerapp.data.problem import Setup
from learnerapp.data.steps.edits import StepList, naming_the_broken, turned_off
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.questions import QuestionsDialog
from learnerapp.gui.steps.hosts import NewSteps, Request, RoleEdit, StepHost, Stepped, StepWork, outdated
from learnerapp.gui.steps.rereading import as_answered
from learnerapp.jobs.activity import Activity
from learnerapp.study.revision import Change, revised
from learnerapp.study.study import Study


class SessionSteps(StepHost):
    def __init__(self, context: Context) -> None:
        super().__init__(context, context.window)
        self._project = context.project

    @property
    def state(self) -> Stepped:
        return Stepped.of(self._project.session.study)

    @property
    def setup(self) -> Setup:
        return self._project.session.study.setup

    def change_roles(self, edit: RoleEdit, show: str | None = None) -> Request:
        label = N_("Response and Predictors")
        return self._ask(partial(self._revising, label, lambda activity, study: edit(study.setup.targets), show))

    @property
    def other_repairs(self) -> list[Doubt]:
        study = self._project.session.study
        stepless = (doubt for doubt in study.doubts if doubt.id not in _repair_ids(study.steps))
        return [doubt for doubt in stepless if doubt.is_repaired and OFF in doubt.options]

    def answer(self, id: str, choice: str) -> Request:
        return self.revise(N_("Answer"), Change(answers={id: choice}))

    def revise(self, label: str, change: Change, show: str | None = None) -> Request:
        return self._ask(partial(self._revising, label, lambda activity, study: change, show))

    def ask(self, questions: Sequence[Doubt], label: str, change: Change, show: str | None = None) -> None:
        """The change is made once its questions are answered."""

        def go_on(answers: Answers) -> None:
            self.revise(label, replace(change, answers={**change.answers, **answers}), show)

        self.context.show(QuestionsDialog(self.context, questions, go_on))

    def _basis(self) -> object:
        studies = self._project.studies
        return self.context.project, [(each.table, each.problem_or_none, each.test_files) for each in studies]

    def _work(self, label: str, new_steps: NewSteps) -> StepWork:
        def change_of(activity: Activity, study: Study) -> Change:
            steps = new_steps(activity, study.steps)
            return Change(steps=steps, answers=turned_off(study.doubts, study.steps, steps))

        return self._revising(label, change_of)

    def _revising(
        self, label: str, change_of: Callable[[Activity, Study], Change], show: str | None = None
    ) -> StepWork:
        studies, replaced = self._project.studies, self.context.project is not self._project

        def work(activity: Activity) -> Callable[[], object]:
            if replaced:
                raise outdated()
            change = change_of(activity, studies[0])
            if change.steps == studies[0].steps:
                return lambda: None
            try:
                with naming_the_broken(studies[0].steps, tuple(change.steps or ())):
                    return partial(self._adopt, label, revised(studies, _reread(activity, studies[0], change)), show)
            except Unanswered as error:
                # After the dialog that asked for the change has closed.
                return partial(
                    QTimer.singleShot, 0, self.window, partial(self.ask, error.questions, label, change, show)
                )

        return work

    def _adopt(self, label: str, fresh: tuple[Study, ...], show: str | None) -> None:
        before = self._project.studies
        self._project.adopt(label, fresh, show)
        after = self._project.studies
        if sum(len(study.trained) for study in after) < sum(len(study.trained) for study in before):
            news = _("The trained models are drafts again. Undo brings their results back.")
        else:
            news = _("Done: {change}").format(change=_(label))
        self.context.notify(news)


def session_steps(context: Context) -> SessionSteps:
    context.revising = context.revising or SessionSteps(context)
    return context.revising


def _repair_ids(steps: StepList) -> set[str]:
    inner = (_repair_ids(step.steps) for step in steps if isinstance(step, TwoTableStep))
    return {step.repairs for step in steps}.union(*inner)


def _reread(activity: Activity, study: Study, change: Change) -> Change:
    if not change.answers:
        return change
    steps = study.steps if change.steps is None else tuple(change.steps)
    source, steps = as_answered(activity, study.source, steps, change.answers)
    return replace(change, source=source, steps=steps)
