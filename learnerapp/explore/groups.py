"""The predictors' values in groups of rows, such as the classes or the sets, and the options that pick them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, literal_choices
from learnerapp.common.types import IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Column
from learnerapp.study.rows import as_column
from learnerapp.study.sets import VALIDATION, RowSet
from learnerapp.study.study import Study

MOST_GROUPS = 12
BY_CLASS, BY_SET, UNGROUPED = Choice(":class", N_("Class")), Choice(":set", N_("Data set")), Choice(":none", N_("None"))
_WHOLE_TABLE = Choice(":table", N_("The session's table"))
_ALL, _TICKED = Choice(":all", N_("All")), Choice(":ticked", N_("Those ticked under Features"))


@dataclass(frozen=True, eq=False)
class GroupedRows:
    columns: tuple[Column, ...]
    groups: IntArray
    """By row, an index into `names`. No group is empty."""
    names: tuple[str, ...]
    by: Column | None
    """The column that makes the groups, if one does."""
    of_sets: bool
    table_rows: IntArray
    """Where each row stands in the session's table; -1 for a test file's."""
    independent: bool
    """False where several rows belong to one subject or batch, so that the usual tests do not hold."""
    ungrouped: int
    """How many rows were left out for want of a group."""


def subset_options(study: Study) -> tuple[Parameter, ...]:
    """A choice among all predictors, those ticked and those of a model; nothing where they are all the same."""
    ticked = (_TICKED,) if study.defaults.predictors else ()
    models = (
        Choice(card.number, _("Those of {model}").format(model=card.title), literal=True)
        for card in study.trained
        if card.recipe.predictors or card.recipe.ranking_key is not None
    )
    choices = (_ALL, *ticked, *models)
    help = N_("A model's predictors are those that it kept in at least half of the folds.")
    option = Parameter("predictors", N_("Predictors"), help, "choice", (*ticked, _ALL)[0].id, choices=choices)
    return (option,) if len(choices) > 1 else ()


def subset_of(study: Study, options: Settings) -> tuple[str, ...]:
    chosen = options.get("predictors", _ALL.id)
    if chosen == _TICKED.id and study.defaults.predictors:
        return study.defaults.predictors
    if chosen != _ALL.id and (result := study.card(chosen).result):
        return tuple(name for name, share in zip(study.dataset.names, result.kept, strict=True) if share >= 0.5)
    return study.dataset.names if study.problem_or_none else study.setup.predictors


def variables_of(study: Study) -> dict[str, Variable]:
    """The predictors, and last the response."""
    if study.problem_or_none:
        return {variable.name: variable for variable in (*study.dataset.predictors, study.dataset.response)}
    columns = map(study.table.column, study.setup.predictors)
    return {column.name: Variable(column.name, column.kind, column.levels, unit=column.unit) for column in columns}


def grouping_options(study: Study) -> tuple[Parameter, ...]:
    few = [v.name for v in variables_of(study).values() if 1 < len(v.levels) <= MOST_GROUPS]
    labels = literal_choices(name for name in few if name != study.setup.response)
    own = (*[BY_CLASS] * (study.setup.response in few), *[BY_SET] * study.has_test_rows)
    default = (*own, *(() if study.problem_or_none else labels[-1:]), UNGROUPED)[0].id
    choices = (*own, UNGROUPED, *labels)
    by = Parameter("by", N_("Group by"), N_("The groups to compare."), "choice", default, choices=choices)
    if not study.has_test_rows:
        return (by,)
    sets = (Choice(each.id, _set_name(each), literal=True) for each in study.sets)
    rows = Parameter(
        "described",
        N_("Data set"),
        N_("The session's table holds the training rows and the test share."),
        "choice",
        _WHOLE_TABLE.id,
        choices=(_WHOLE_TABLE, *sets),
        only_when=("by", tuple(choice.id for choice in choices if choice is not BY_SET)),
    )
    return by, rows


def rows_described(study: Study, options: Settings) -> str:
    """The name of the one set that the options pick, if they pick one."""
    chosen = options.get("described", _WHOLE_TABLE.id)
    return "" if options["by"] == BY_SET.id or chosen == _WHOLE_TABLE.id else _set_name(study.row_set(chosen))


def grouped_rows(study: Study, names: Sequence[str], options: Settings) -> GroupedRows:
    """`options` has a value for each of grouping_options()."""
    by, variables, sets = options["by"], variables_of(study), _sets(study, options)
    places = {name: place for place, name in enumerate(variables)}

    def column(name: str) -> Column:
        if not sets:
            return as_column(variables[name], study.table.column(name).values)
        is_response = name == study.setup.response
        parts = [s.source.y[s.rows] if is_response else s.source.x[s.rows, places[name]] for s in sets]
        return as_column(variables[name], np.concatenate(parts))

    own = [np.full(len(each.rows), -1) if each.file else each.source.table_rows[each.rows] for each in sets]
    table_rows = np.concatenate(own) if sets else np.arange(len(study.table))
    key, codes, levels = None, np.zeros(len(table_rows), np.int64), tuple[str, ...]([_("Overall")])
    if by == BY_SET.id:
        codes, levels = np.repeat(np.arange(len(sets)), list(map(len, own))), tuple(map(_set_name, sets))
    elif by != UNGROUPED.id:
        key = column(str(study.setup.response) if by == BY_CLASS.id else by)
        codes, levels = key.codes, key.levels
    kept = np.flatnonzero(codes >= 0)
    if not len(kept):
        raise InputError("chart-empty-column", "The column “{name}” has no values.", name=by)
    present, groups = np.unique(codes[kept], return_inverse=True)
    return GroupedRows(
        tuple(column(name).take(kept) for name in names),
        groups,
        tuple(levels[code] for code in present),
        key,
        by == BY_SET.id,
        table_rows[kept],
        rows_are_independent(study),
        len(codes) - len(kept),
    )


def rows_are_independent(study: Study) -> bool:
    return not (study.problem_or_none and study.problem.split.is_grouped)


def _sets(study: Study, options: Settings) -> list[RowSet]:
    if study.problem_or_none is None or options["by"] == BY_SET.id:
        return list(study.sets) if study.problem_or_none else []
    chosen = options.get("described", _WHOLE_TABLE.id)
    return [each for each in study.sets if not each.file] if chosen == _WHOLE_TABLE.id else [study.row_set(chosen)]


def _set_name(each: RowSet) -> str:
    return _("Training set") if each.id == VALIDATION else each.name
