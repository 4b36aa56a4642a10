"""Whatever has a table with steps: the session, a session that is being set up, or a table that is to be joined."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.tasks import Task
from learnerapp.data.checks.examination import Examination, examine
from learnerapp.data.doubts import OFF, Answers, Doubt, Unanswered
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.edits import Edit, StepList, naming_the_broken, turned_off
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.questions import QuestionsDialog
from learnerapp.jobs.activity import Activity
from learnerapp.study.revision import Change, revised
from learnerapp.study.study import Study

RoleEdit = Callable[[Mapping[str, Task]], Change]
"""From the responses as they are when its turn comes."""
_Work = Callable[[Activity], Callable[[], object]]
"""Runs in a thread, and gives what then makes the change in the window's."""
_NewSteps = Callable[[Activity, StepList], StepList]


@dataclass(frozen=True, eq=False)
class Stepped:
    source: Table
    steps: StepList
    table: Table | None
    """None while the steps have not run, or cannot."""
    doubts: tuple[Doubt, ...] = ()
    answers: Answers = field(default_factory=dict)

    @classmethod
    def of(cls, found: Examination | Study) -> "Stepped":
        return cls(found.source, found.steps, found.table, found.doubts, found.answers)


@dataclass(eq=False)
class Request:
    start: Callable[[], _Work]
    """Called when its turn comes."""
    on_done: Callable[[], object]
    on_error: Callable[[LearnerError], object]


class StepHost(ABC):
    """Changes are made one at a time, in the order asked for, and dropped if their table is replaced meanwhile."""

    def __init__(self, context: Context, window: QWidget) -> None:
        self.context = context
        self.window = window
        """The parent of its dialogs."""
        self.marked: Step | None = None
        """The step to select in the list, which may be built anew after each change."""
        self._queue: list[Request] = []
        self._waiting: list[Callable[[], object]] = []
        self._activity: Activity | None = None
        self._expected: object = None

    @property
    @abstractmethod
    def state(self) -> Stepped: ...

    @property
    @abstractmethod
    def setup(self) -> Setup | None:
        """None where the columns have no roles."""

    @property
    def other_repairs(self) -> list[Doubt]:
        """Those that are no steps, and can be turned off here."""
        return []

    @abstractmethod
    def change_roles(self, edit: RoleEdit, show: str | None = None) -> object: ...

    @abstractmethod
    def _basis(self) -> object:
        """What a change must find unchanged when it is done."""

    @abstractmethod
    def _work(self, label: str, new_steps: _NewSteps) -> _Work: ...

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def edit(self, label: str, edit: Edit) -> Request:
        """`label` names the change for Undo, untranslated."""
        return self.set_steps(label, lambda activity, steps: edit(steps))

    def set_steps(self, label: str, new_steps: _NewSteps) -> Request:
        return self._ask(partial(self._work, label, new_steps))

    def when_idle(self, then: Callable[[], object]) -> None:
        if self.busy:
            self._waiting.append(then)
        else:
            then()

    def withdraw(self, request: Request | None = None) -> None:
        """By default the latest."""
        self._queue = [each for each in self._queue if each is not (request or self._queue[-1])]

    def close(self) -> None:
        self._queue, self._waiting = [], []
        if self._activity:
            self._activity.cancel()

    def _ask(self, start: Callable[[], _Work]) -> Request:
        self._drop_stale()
        self._queue.append(request := Request(start, lambda: None, self.context.report))
        if self._activity is None:
            self._start_next()
        return request

    def _drop_stale(self) -> None:
        if self._expected != self._basis():
            self._expected, self._waiting = self._basis(), []
            self._refuse_all(_outdated())

    def _refuse_all(self, error: LearnerError) -> None:
        dropped, self._queue = self._queue, []
        for on_error in dict.fromkeys(request.on_error for request in dropped):
            on_error(error)

    def _start_next(self) -> None:
        self._activity = None
        self._drop_stale()
        if not self._queue:
            waiting, self._waiting = self._waiting, []
            # Only the latest: two clicks on a button are not meant to open two dialogs.
            for then in waiting[-1:]:
                then()
            return
        request = self._queue[0]

        def take(outcome: Callable[[], object] | LearnerError) -> None:
            self._drop_stale()
            if request not in self._queue or activity.cancelled:
                return
            self._queue.remove(request)
            if isinstance(outcome, LearnerError):
                self._waiting = []
                request.on_error(outcome)
            else:
                outcome()
                self._expected = self._basis()
                request.on_done()

        def end() -> None:
            if request in self._queue:
                self._refuse_all(InputError("change-stopped", "The change was stopped. The table is as it was."))
            self._start_next()

        self._activity = activity = self.context.runner.start(_("Changing the table"), request.start(), take, take, end)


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

    def _work(self, label: str, new_steps: _NewSteps) -> _Work:
        def change_of(activity: Activity, study: Study) -> Change:
            steps = new_steps(activity, study.steps)
            return Change(steps=steps, answers=turned_off(study.doubts, study.steps, steps))

        return self._revising(label, change_of)

    def _revising(self, label: str, change_of: Callable[[Activity, Study], Change], show: str | None = None) -> _Work:
        studies, replaced = self._project.studies, self.context.project is not self._project

        def work(activity: Activity) -> Callable[[], object]:
            if replaced:
                raise _outdated()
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


class DraftSteps(StepHost):
    """For a dialog, which closes it."""

    def __init__(
        self,
        context: Context,
        window: QWidget,
        on_changed: Callable[[Stepped], object],
        on_roles: Callable[[RoleEdit], object] = lambda edit: None,
    ) -> None:
        """`on_changed` is given the state before the change."""
        super().__init__(context, window)
        self._on_changed, self._on_roles = on_changed, on_roles
        self._state = Stepped(Table("", ()), (), None)
        self._setup: Setup | None = None

    @property
    def state(self) -> Stepped:
        return self._state

    @property
    def setup(self) -> Setup | None:
        return self._setup

    def hold(self, state: Stepped, setup: Setup | None = None) -> None:
        self._state, self._setup = state, setup

    def change_roles(self, edit: RoleEdit, show: str | None = None) -> None:
        self._on_roles(edit)

    def _basis(self) -> object:
        return self._state.source

    def _work(self, label: str, new_steps: _NewSteps) -> _Work:
        before = self._state

        def work(activity: Activity) -> Callable[[], object]:
            steps = new_steps(activity, before.steps)
            answers = {**before.answers, **turned_off(before.doubts, before.steps, steps)}
            try:
                with naming_the_broken(before.steps, steps):
                    return partial(self._take, Stepped.of(examine(before.source, steps, answers)))
            except InputError:
                # Where several steps fail, they can still be removed one by one.
                if before.table is not None or not set(steps) < set(before.steps):
                    raise
                return partial(self._take, Stepped(before.source, steps, None, (), answers))

        return work

    def _take(self, state: Stepped) -> None:
        before, self._state = self._state, state
        self._on_changed(before)


def session_steps(context: Context) -> SessionSteps:
    context.revising = context.revising or SessionSteps(context)
    return context.revising


def _repair_ids(steps: StepList) -> set[str]:
    inner = (_repair_ids(step.steps) for step in steps if isinstance(step, TwoTableStep))
    return {step.repairs for step in steps}.union(*inner)


def _reread(activity: Activity, study: Study, change: Change) -> Change:
    if not change.answers:
        return change
    # That file imports this one.
    from learnerapp.gui.steps.rereading import as_answered

    steps = study.steps if change.steps is None else tuple(change.steps)
    source, steps = as_answered(activity, study.source, steps, change.answers)
    return replace(change, source=source, steps=steps)


def _outdated() -> InputError:
    return InputError("change-outdated", "The table was replaced meanwhile, so the change was not made.")
