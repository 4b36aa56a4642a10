"""A paper's first table as numbers: each column summarized in each group, with a test of the difference."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.table import Column, Kind, show_value
from learnerapp.explore import group_tests
from learnerapp.explore.group_tests import Comparison
from learnerapp.explore.groups import GroupedRows, grouped_rows, grouping_options, subset_of, subset_options
from learnerapp.study.study import Study

MOST_COLUMNS = 300
_MOST_LEVELS = 12
_MOST_CODES, _ROWS_A_CODE = 5, 5
"""Numbers with so few distinct values, and so many rows for each, are codes such as a stage."""

SUMMARY = Parameter(
    "summary",
    N_("Numbers as"),
    N_("Auto gives mean ± SD where the Shapiro–Wilk test finds every group normal, and else the median and quartiles."),
    "choice",
    "auto",
    choices=(Choice("auto", N_("Auto")), Choice("mean", N_("Mean ± SD")), Choice("median", N_("Median [Q1, Q3]"))),
)


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    """Its arrays have a row for all the rows together, and then one for each group."""

    column: Column
    """Without its values. The levels are those that `cells` counts."""
    form: str
    """What `cells` holds: "mean" and SD; "median" and the quartiles; or "counts" by level."""
    cells: FloatArray
    gaps: IntArray
    comparison: Comparison | None
    differences: tuple[float, ...]
    """The standardized difference of each later group from the first."""


def description_options(study: Study) -> tuple[Parameter, ...]:
    return *grouping_options(study), *subset_options(study), SUMMARY


def rows_to_describe(study: Study, options: Settings) -> GroupedRows:
    """The chosen predictors and the response, but for the column that makes the groups."""
    names = [*subset_of(study, options)[:MOST_COLUMNS], *filter(None, [study.setup.response])]
    rows = grouped_rows(study, names, options)
    return replace(rows, columns=tuple(c for c in rows.columns if not (rows.by and c.name == rows.by.name)))


def summaries(rows: GroupedRows, summary: str, progress: Progress = no_progress) -> list[ColumnSummary]:
    """`summary` is a value of SUMMARY. It imports SciPy."""
    found = []
    for done, column in enumerate(rows.columns):
        progress(done / len(rows.columns))
        found.append(summary_of(_with_codes_as_levels(column), rows, summary))
    return found


def summary_of(column: Column, rows: GroupedRows, summary: str) -> ColumnSummary:
    known = ~np.isnan(column.values)
    samples = [column.values[known & (rows.groups == group)] for group in range(len(rows.names))]
    every = [column.values[known], *samples]
    gaps = np.array([len(known), *np.bincount(rows.groups)]) - [len(sample) for sample in every]
    column = replace(column, values=np.empty(0))
    if column.kind is Kind.CATEGORY:
        counts = np.array([np.bincount(sample.astype(np.int64), minlength=len(column.levels)) for sample in every])
        levels, counts = _commonest(column.levels, counts)
        comparison = group_tests.compare_counts(counts[1:]) if rows.independent else None
        differences = tuple(group_tests.difference_of_shares(counts[1], own) for own in counts[2:])
        return ColumnSummary(
            replace(column, levels=levels), "counts", counts.astype(np.float64), gaps, comparison, differences
        )
    by_means = column.kind is Kind.NUMBER and (
        group_tests.look_normal(samples) if summary == "auto" else summary == "mean"
    )
    cells = np.array([(_mean_and_sd if by_means else _quartiles)(sample) for sample in every])
    comparison = group_tests.compare_numbers(samples, by_means) if rows.independent else None
    differences = tuple(group_tests.difference_of_means(samples[0], sample) for sample in samples[1:])
    return ColumnSummary(column, "mean" if by_means else "median", cells, gaps, comparison, differences)


def _with_codes_as_levels(column: Column) -> Column:
    known = ~np.isnan(column.values)
    codes = np.unique(column.values[known])
    is_coded = 0 < len(codes) <= min(_MOST_CODES, known.sum() / _ROWS_A_CODE) or set(codes[:3]) == {0, 1}
    if column.kind is not Kind.NUMBER or not is_coded:
        return column
    levels = tuple(show_value(code, Kind.NUMBER, ()) for code in codes)
    return replace(
        column, kind=Kind.CATEGORY, levels=levels, values=np.where(known, codes.searchsorted(column.values), np.nan)
    )


def _commonest(levels: tuple[str, ...], counts: IntArray) -> tuple[tuple[str, ...], IntArray]:
    """The levels that occur, in their order, with the rarest of many as one."""
    used = np.flatnonzero(counts[0])
    if len(used) <= _MOST_LEVELS:
        return tuple(levels[level] for level in used), counts[:, used]
    kept = np.sort(np.argsort(-counts[0], kind="stable")[: _MOST_LEVELS - 1])
    others = _("Others ({count})").format(count=len(used) - len(kept))
    rest = counts.sum(axis=1) - counts[:, kept].sum(axis=1)
    return (*(levels[level] for level in kept), others), np.column_stack([counts[:, kept], rest])


def _mean_and_sd(sample: FloatArray) -> list[float]:
    return [sample.mean() if len(sample) else np.nan, sample.std(ddof=1) if len(sample) > 1 else np.nan]


def _quartiles(sample: FloatArray) -> list[float]:
    return list(np.quantile(sample, [0.5, 0.25, 0.75])) if len(sample) else [np.nan] * 3
