"""The inner split of nested cross-validation."""

from dataclasses import replace

from learnerapp.common.errors import InputError
from learnerapp.data.assembly import make_problem
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.study.study import Study


def inner_problem(study: Study, fold: int) -> Problem:
    """The study's problem, split again within the training rows of one fold."""
    problem, scheme = study.problem, study.setup.scheme
    rows, _held = problem.split.fold(fold)
    if scheme.method not in (Method.KFOLD, Method.GROUPED, Method.TIME):
        scheme = Scheme()
    places, groups = problem.dataset.table_rows[rows], study.setup.groups
    groups = groups and replace(groups, codes=groups.codes[places])
    setup = replace(study.setup, scheme=scheme, test_share=0.0, responses=(), groups=groups)
    try:
        inner = make_problem(study.table.take(places), setup).split
    except InputError as error:
        raise InputError(
            "cannot-nest",
            "The training rows of fold {fold} are too few, or too alike, to be split again. Search without nesting.",
            fold=fold + 1,
        ) from error
    return replace(problem, split=replace(inner, rows=rows[inner.rows], units=problem.split.units))
