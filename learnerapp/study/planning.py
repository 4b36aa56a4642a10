"""From a table and the choices of the New Session dialog to the studies that a session starts with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.common.tasks import Task
from learnerapp.data.checks.examination import Examination, examine
from learnerapp.data.checks.followers import closest_followers
from learnerapp.data.checks.notices import is_grave
from learnerapp.data.checks.response_names import telling_names
from learnerapp.data.checks.roles import Roles, likely_response
from learnerapp.data.doubts import Answers
from learnerapp.data.problem import Setup
from learnerapp.data.steps.aggregate import Aggregate
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.join import Join
from learnerapp.data.table import Table
from learnerapp.study.new import examined_studies
from learnerapp.study.responses import all_remarks
from learnerapp.study.study import Study


@dataclass(frozen=True)
class Choices:
    """Only what the user has said, so that all else follows the table. Names are those after the steps."""

    responses: Mapping[str, Task | None] | None = None
    """None is to be suggested, as is a task of None. With no responses the table is only explored."""
    predictors: Mapping[str, bool] = field(default_factory=dict)
    """The columns that were ticked or unticked."""
    validation: Setup | None = None
    """Its scheme, test share and seed are taken."""
    answers: Answers = field(default_factory=dict)

    def renamed(self, names: Mapping[str, str]) -> "Choices":
        responses = self.responses and {names.get(name, name): task for name, task in self.responses.items()}
        return replace(self, responses=responses, predictors={names.get(n, n): on for n, on in self.predictors.items()})


@dataclass(frozen=True, eq=False)
class Prospect:
    found: Examination
    remarks: Sequence[Message]
    studies: tuple[Study, ...] = ()
    obstacle: InputError | None = None
    """Why there are no studies yet. A step, an answer or another choice may remove it."""

    @property
    def setup(self) -> Setup:
        assert self.found.setup is not None
        return self.found.setup


def plan_session(source: Table, steps: Sequence[Step], choices: Choices) -> Prospect:
    """It can be slow. Raises InputError only where the steps give no table."""
    added = {
        name for step in steps if isinstance(step, Formula | Join) for name in step.sources() if name not in source
    }
    # A sheet of answers is often joined to one of measurements.
    added.difference_update(telling_names([name for step in steps if _looks_up(step) for name in step.sources()]))
    found = examine(source, steps, choices.answers, lambda table: _roles(table, choices, added))
    try:
        studies = examined_studies(found)
    except InputError as error:
        return Prospect(found, found.remarks, obstacle=error)
    remarks = all_remarks(studies)
    followers = filter(None, (closest_followers(study.dataset) for study in studies if study.problem_or_none))
    return Prospect(found, [*filter(is_grave, remarks), *followers, *filterfalse(is_grave, remarks)], studies)


def _looks_up(step: Step) -> bool:
    return isinstance(step, Join) and not any(isinstance(inner, Aggregate) for inner in step.steps)


def _roles(table: Table, choices: Choices, added: set[str]) -> Roles:
    responses = {name: task for name, task in (choices.responses or {}).items() if name in table}
    if not responses and choices.responses != {}:
        # What a step has added comes last, but that is no sign that it is to be predicted.
        given = tuple(column for column in table.columns if column.name not in added)
        responses = {likely_response(replace(table, columns=given or table.columns)): None}
    roles = Roles(responses, choices.predictors)
    return roles.validated_as(choices.validation) if responses and choices.validation else roles
