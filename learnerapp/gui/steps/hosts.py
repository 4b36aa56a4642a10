"""Whatever has a table with steps: the session, a session that is being set up, or a table that is to be joined."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QWidget

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.checks.examination import Examination, examine
from learnerapp.data.doubts import Answers, Doubt
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.edits import Edit, StepList, naming_the_broken, turned_off
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.jobs.activity import Activity
from learnerapp.study.revision import Change
from learnerapp.study.study import Study

RoleEdit = Callable[[Mapping[str, Task]], Change]
"""From the responses as they are when its turn comes."""
StepWork = Callable[[Activity], Callable[[], object]]
"""Runs in a thread, and gives what then makes the change in the window's."""
NewSteps = Callable[[Activity, StepList], StepList]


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
    start: Callable[[], StepWork]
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
    def _work(self, label: str, new_steps: NewSteps) -> StepWork: ...

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def edit(self, label: str, edit: Edit) -> Request:
        """`label` names the change for Undo, untranslated."""
        return self.set_steps(label, lambda activity, steps: edit(steps))

    def set_steps(self, label: str, new_steps: NewSteps) -> Request:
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

    def _ask(self, start: Callable[[], StepWork]) -> Request:
        self._drop_stale()
        self._queue.append(request := Request(start, lambda: None, self.context.report))
        if self._activity is None:
            self._start_next()
        return request

    def _drop_stale(self) -> None:
        if self._expected != self._basis():
            self._expected, self._waiting = self._basis(), []
            self._refuse_all(outdated())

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

    def _work(self, label: str, new_steps: NewSteps) -> StepWork:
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


def outdated() -> InputError:
    return InputError("change-outdated", "The table was replaced meanwhile, so the change was not made.")
