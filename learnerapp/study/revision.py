"""The studies of a session after a change to its steps, its columns' roles or its validation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.data.checks.examination import Examination, examine
from learnerapp.data.checks.roles import Roles, suggest_response, suggest_task
from learnerapp.data.doubts import Answers
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.split import Method
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.steps.base import Step
from learnerapp.data.table import Kind, Table
from learnerapp.learn.models.catalogue import BASELINE, USUAL, find_group
from learnerapp.learn.recipe import Recipe
from learnerapp.study.external_rows import carrying_tests, with_files_of
from learnerapp.study.figures import Presentation
from learnerapp.study.metric_choice import with_metric
from learnerapp.study.new import as_draft, examined_studies
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Study


@dataclass(frozen=True)
class Change:
    """What is None stays as it is. Names are those after the steps."""

    steps: Sequence[Step] | None = None
    responses: Mapping[str, Task | None] | None = None
    """All of them; none to explore only. A task of None is to be suggested."""
    predictors: Mapping[str, bool] = field(default_factory=dict)
    """The columns to use, or to leave out, from now on."""
    validation: Setup | None = None
    """Its scheme, test share and seed are taken."""
    answers: Answers = field(default_factory=dict)
    """Beside the earlier ones."""
    source: Table | None = None
    """The table as it was read again, after an answer to its reader."""


def revised(studies: Sequence[Study], change: Change) -> tuple[Study, ...]:
    """With no cards but the baseline; carried() adds them. It can be slow, and raises InputError with the cause.

    That is Unanswered where the change raises a question.
    """
    old = studies[0]

    def studies_for(change: Change, suggested: bool = False) -> tuple[Study, ...]:
        found = reexamined(old, change, suggested)
        is_same = change.steps is None and not change.answers and _repairs(found.steps) == _repairs(old.steps)
        # What has been worked out for a table is kept by its identity.
        return examined_studies(replace(found, table=old.table, steps=old.steps) if is_same else found)

    fresh = studies_for(change)
    if old.setup.targets and not fresh[0].setup.targets and change.responses is None:
        # The response is gone, as after aggregating. Further steps may yet be needed to make one.
        with suppress(InputError):
            fresh = studies_for(change, suggested=True)
    return with_files_of(old, [_reusing(study, _earlier(study, studies)) for study in fresh])


def reexamined(old: Study, change: Change, suggested: bool = False) -> Examination:
    """The table and the roles after a change. With `suggested`, the response is chosen anew."""
    steps = old.steps if change.steps is None else tuple(change.steps)
    answers = {**old.answers, **change.answers}
    return examine(change.source or old.source, steps, answers, lambda table: _roles(old, table, change, suggested))


def carried(fresh: Sequence[Study], studies: Sequence[Study]) -> tuple[Study, ...]:
    """The fresh studies with the others' cards: whole where the models would learn the same, and else as drafts."""
    fresh = [
        replace(study, presentation=_presentation(study, studies), report=_report(study, studies)) for study in fresh
    ]
    return tuple(study if study.problem_or_none is None else _with_cards(study, studies) for study in fresh)


def same_basis(first: Study, second: Study) -> bool:
    """Whether the results of one hold for the other. revised() keeps a split only where they do."""
    problems = first.problem_or_none, second.problem_or_none
    return problems[0] is not None and problems[1] is not None and problems[0].split is problems[1].split


def new_names(old: Table, new: Table) -> dict[str, str]:
    """By its old name, each column that is still there, also if it has been renamed."""
    by_identity = {column.ancestry[0]: column.name for column in new.columns}
    found = {c.name: by_identity.get(c.ancestry[0], c.name) for c in old.columns}
    return {name: now for name, now in found.items() if now in new}


def _responses(old: Study, table: Table, names: Mapping[str, str]) -> dict[str, Task | None]:
    responses: dict[str, Task | None] = {}
    for name, task in old.setup.targets.items():
        if name in names:
            before, after = old.table.column(name), table.column(names[name])
            if before.kind is not after.kind:
                task = Task.CLASSIFICATION if after.kind is Kind.CATEGORY else Task.REGRESSION
            elif len(before.values) == len(after.values) and task is suggest_task(before):
                task = suggest_task(after)
            responses[after.name] = task
    return responses


def _repairs(steps: Sequence[Step]) -> object:
    return steps_as_json(step for step in steps if step.repairs)


def _roles(old: Study, table: Table, change: Change, suggested: bool) -> Roles:
    names = new_names(old.table, table)
    responses = _responses(old, table, names) if change.responses is None else change.responses
    ticks = old.ticks
    if ticks is None:
        ticks = {name: name in old.setup.predictors for name in old.table.names if name not in old.setup.targets}
    # What had to be predicted is seldom known for a new sample.
    ticks = {**ticks, **{name: False for name in old.setup.targets if names.get(name) not in responses}}
    ticks = {names[name]: is_ticked for name, is_ticked in ticks.items() if name in names} | dict(change.predictors)
    validation = change.validation or old.setup
    scheme = validation.scheme
    if scheme.column and not change.validation:
        keyed = scheme.method in (Method.GROUPED, Method.TIME)
        scheme = replace(scheme, column=names.get(scheme.column, ""))
        if keyed and not scheme.column:
            raise InputError(
                "key-column-lost",
                "Validation uses “{column}”, which would be gone. Change the validation first.",
                column=validation.scheme.column,
            )
    responses = {suggest_response(table): None} if suggested else responses
    return Roles(responses, ticks, scheme, validation.test_share, validation.seed)


def _earlier(study: Study, studies: Sequence[Study]) -> Study | None:
    """The one of the same response and task."""
    for old in studies:
        if old.problem_or_none and study.problem_or_none and old.task is study.task:
            before, now = (each.table.column(str(each.setup.response)) for each in (old, study))
            if before.ancestry[0] == now.ancestry[0]:
                return old
    return None


def _report(study: Study, studies: Sequence[Study]) -> tuple[ReportItem, ...] | None:
    """A new response starts from the default list, unless the table was only explored before."""
    explored = (old for old in studies if not (old.problem_or_none and study.problem_or_none))
    return (_earlier(study, studies) or next(explored, study)).report


def _presentation(study: Study, studies: Sequence[Study]) -> Presentation:
    """A display name is dropped once a step has given its column another name or unit."""
    old = _earlier(study, studies) or (*studies, study)[0]
    before, now = ({column.name: column.unit for column in each.table.columns} for each in (old, study))
    names = {name: shown for name, shown in old.presentation.names.items() if before.get(name) == now.get(name)}
    return replace(old.presentation, names=names)


def _reusing(study: Study, old: Study | None) -> Study:
    if old is None or not _learn_alike(study.problem, old.problem):
        return study
    dataset = replace(study.dataset, x=old.dataset.x)
    return replace(study, problem_or_none=replace(study.problem, dataset=dataset, split=old.problem.split))


def _learn_alike(first: Problem, second: Problem) -> bool:
    def facts(problem: Problem) -> object:
        variables = (*problem.dataset.predictors, problem.dataset.response)
        return problem.seed, problem.split.method, [(variable.kind, variable.levels) for variable in variables]

    def arrays(problem: Problem) -> list[np.ndarray]:
        split = problem.split
        return [split.rows, split.held_in, split.units, problem.dataset.y, problem.dataset.x]

    pairs = zip(arrays(first), arrays(second), strict=True)
    return facts(first) == facts(second) and all(np.array_equal(*pair, equal_nan=True) for pair in pairs)


def _with_cards(study: Study, studies: Sequence[Study]) -> Study:
    own = _earlier(study, studies)
    old = own or next((old for old in studies if old.problem_or_none and old.task is study.task), None)
    if old is None:
        presets = [preset.id for id in USUAL for preset in find_group(study.task, id) if preset.id != BASELINE]
        drafts = (Card(f"2.{place}", study.defaults.for_preset(id)) for place, id in enumerate(presets, 1))
        return replace(study, cards=(*study.cards, *drafts))
    names, classes = new_names(old.table, study.table), study.dataset.classes
    same_classes = own is not None and classes == old.dataset.classes

    def fitting(recipe: Recipe) -> Recipe:
        if own is None and recipe.settings.get("log_response"):
            # It was chosen for another response.
            recipe = recipe.with_settings({"log_response": False})
        if (members := tuple(map(fitting, recipe.members))) != recipe.members:
            recipe = replace(recipe, members=members)
        if (mixture := recipe.mixture) and (mixed := tuple(map(fitting, mixture.recipes))) != mixture.recipes:
            recipe = replace(recipe, mixture=replace(mixture, recipes=mixed))
        listed = recipe.predictors and {names.get(name) for name in recipe.predictors}
        predictors = tuple(name for name in study.dataset.names if name in listed) if listed else ()
        if (predictors or None) == recipe.predictors and (same_classes or recipe.costs is None):
            return recipe
        return replace(recipe, predictors=predictors or None, costs=recipe.costs if same_classes else None)

    carry = carrying_tests(old, study) if same_basis(study, old) else as_draft

    def moved(card: Card) -> Card:
        card = carry(card)
        search = card.search and replace(card.search, base=fitting(card.search.base))
        return replace(card, recipe=fitting(card.recipe), search=search)

    if classes and own and (positive := old.dataset.classes[old.positive]) in classes:
        study = replace(study, positive=classes.index(positive))
    study = replace(study, beta=old.beta)
    with suppress(InputError):
        study = with_metric(study, old.metric.id)
    rankings = old.rankings if same_basis(study, old) else ()
    return replace(study, defaults=fitting(old.defaults), cards=tuple(map(moved, old.cards)), rankings=rankings)
