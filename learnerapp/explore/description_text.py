"""A description of the data in words and cells, alike for the window, reports and programs."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.display_names import displayed, displaying
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Settings, complete
from learnerapp.common.units import show_p
from learnerapp.data.building import text_column
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind, Table, show_value
from learnerapp.explore.description import (
    MOST_COLUMNS,
    ColumnSummary,
    description_options,
    rows_to_describe,
    summaries,
)
from learnerapp.explore.group_tests import Comparison
from learnerapp.explore.groups import GroupedRows, rows_described, subset_of
from learnerapp.study.study import Study

TESTS = {
    "t": ("t", N_("Welch's t test")),
    "anova": ("F", N_("Welch's analysis of variance")),
    "mann-whitney": ("U", N_("Mann–Whitney U test")),
    "kruskal": ("H", N_("Kruskal–Wallis test")),
    "chi-square": ("χ²", N_("Pearson's chi-square test")),
    "fisher": ("Fisher", N_("Fisher's exact test")),
    "fisher-simulated": ("Fisher†", N_("Fisher's test with a simulated p-value")),
}
"""By method, what stands in a cell, and its name."""
NOT_INDEPENDENT = N_("No p-values are given, because the rows fall into related groups and are not independent.")
_INDENT, _NOTHING = "\u2003", "–"

Summarize = Callable[[GroupedRows, str], list[ColumnSummary]]


@dataclass(frozen=True, eq=False)
class Description:
    table: Table
    """All text. Its name is its caption."""
    note: str
    """What goes under it."""
    method: str
    """The rule by which it was made, for a paper's Methods."""
    groups: tuple[str, ...]
    sizes: tuple[int, ...]
    summaries: Sequence[ColumnSummary]


def describe(study: Study, given: Settings, summarize: Summarize = summaries) -> Description:
    """`given` holds values of description_options(). The window passes a `summarize` that asks a worker."""
    options = complete(description_options(study), given)
    rows = rows_to_describe(study, options)
    if not rows.columns:
        raise InputError("nothing-to-describe", "There are no columns to describe. Choose some predictors.")
    found = summarize(rows, str(options["summary"]))
    sizes = tuple(np.bincount(rows.groups).tolist())
    with displaying(study.presentation.names):
        table = _table(rows, found, [sum(sizes), *sizes], _caption(rows, rows_described(study, options)))
    notes = [*_notes(rows, found)]
    if (count := len(subset_of(study, options))) > MOST_COLUMNS:
        notes.append(_("The first {shown} of {count} predictors are shown.").format(shown=MOST_COLUMNS, count=count))
    method = _joined(_method(found, str(options["summary"])))
    return Description(table, _joined(iter(notes)), method, rows.names, sizes, found)


def statistic_text(comparison: Comparison) -> str:
    symbol, value = TESTS[comparison.method][0], comparison.statistic
    shown = f"{value:.1f}".removesuffix(".0") if comparison.method == "mann-whitney" else _number(value, 2)
    return symbol if math.isnan(value) else f"{symbol} = {shown}"


def _joined(sentences: Iterator[str]) -> str:
    return " ".join(sentences).replace("。 ", "。")


def _caption(rows: GroupedRows, only: str) -> str:
    if rows.of_sets:
        return _("Characteristics of each data set")
    text = _("Characteristics by {column}") if rows.by else _("Characteristics of the data")
    text = text.format(column=displayed(rows.by.name).name if rows.by else "")
    return _("{name} ({count})").format(name=text, count=only) if only else text


def _has_differences(rows: GroupedRows) -> bool:
    return rows.of_sets or len(rows.names) == 2


def _table(rows: GroupedRows, found: Sequence[ColumnSummary], sizes: list[int], caption: str) -> Table:
    several, names = len(rows.names) > 1, (_("Overall"), *rows.names)
    # Sets are not one sample, so they have no total.
    shown = range(rows.of_sets or not several, len(names))
    tested, compared = several and rows.independent, rows.names[1:] if _has_differences(rows) else ()
    headings = [
        _("Variable"),
        *(f"{names[place]} (n = {sizes[place]})" for place in shown),
        *([_("Statistic"), "p"] if tested else []),
        *("SMD" if len(compared) == 1 else f"SMD: {name}" for name in compared),
    ]
    lines = []
    for summary in found:
        comparison = summary.comparison
        verdict = [statistic_text(comparison), show_p(comparison.p)] if comparison else [_NOTHING] * 2
        verdict = [*verdict * tested, *(_number(value, 3) for value in summary.differences[: len(compared)])]
        if summary.form == "counts":
            lines.append([summary.column.label, *[""] * len(shown), *verdict])
            totals = summary.cells.sum(axis=1)
            for level, counts in zip(summary.column.levels, summary.cells.T, strict=True):
                lines.append([_INDENT + level, *(_count(counts[place], totals[place]) for place in shown)])
        else:
            lines.append([summary.column.label, *(_spread(summary, place) for place in shown), *verdict])
        if summary.gaps.any():
            lines.append([_INDENT + _("Missing"), *(_count(summary.gaps[place], sizes[place]) for place in shown)])
    columns = (
        text_column(heading, [line[place] if place < len(line) else "" for line in lines])
        for place, heading in enumerate(unique_names(headings)[0])
    )
    return Table(caption, tuple(columns))


def _count(count: float, total: float) -> str:
    return f"{count:.0f} ({100 * count / total:.1f})" if total else _NOTHING


def _spread(summary: ColumnSummary, place: int) -> str:
    """With the decimals that give the spread of all rows two digits, or three if the first is small."""
    cells, overall = summary.cells[place], summary.cells[0]
    if math.isnan(cells[0]):
        return _NOTHING
    scale = np.nan_to_num(overall[1] if summary.form == "mean" else overall[2] - overall[1]) or abs(overall[0]) or 1
    decimals = max(0, 2 - math.floor(math.log10(3 * scale)))
    is_date = summary.column.kind is Kind.DATE
    texts = [show_value(math.floor(value), Kind.DATE, ()) if is_date else _number(value, decimals) for value in cells]
    return " ± ".join(texts) if summary.form == "mean" else "{} [{}, {}]".format(*texts)


def _number(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return _NOTHING if math.isnan(value) else "∞"
    # A hyphen in front would make a spreadsheet take the cell for a formula.
    return format(value, f"z.{decimals}f" if decimals <= 6 and abs(value) < 1e12 else ".4g").replace("-", "−")


def _notes(rows: GroupedRows, found: Sequence[ColumnSummary]) -> Iterator[str]:
    forms = {"mean": _("mean ± SD"), "median": _("median [Q1, Q3]"), "counts": _("n (%)")}
    used = {summary.form for summary in found} | ({"counts"} if any(s.gaps.any() for s in found) else set())
    yield _("Values: {forms}.").format(forms=_("; ").join(text for form, text in forms.items() if form in used))
    if any(summary.form == "counts" and summary.gaps.any() for summary in found):
        yield _("A category's percentage is of the rows that have a value.")
    if methods := {summary.comparison.method for summary in found if summary.comparison}:
        each = (_("{name}: {value}").format(name=s, value=_(name)) for id, (s, name) in TESTS.items() if id in methods)
        yield _("{tests}. The p-values are two-sided, and not adjusted for multiple tests.").format(
            tests=_("; ").join(each)
        )
    sizes = np.bincount(rows.groups)
    if any(summary.comparison and (summary.gaps[1:] == sizes).any() for summary in found):
        yield _("A group without values of a variable takes no part in its test.")
    if len(rows.names) > 1 and not rows.independent:
        yield _(NOT_INDEPENDENT)
    if len(rows.names) > 1 and _has_differences(rows):
        yield _("SMD: absolute standardized mean difference from “{name}”.").format(name=rows.names[0])
    if rows.ungrouped:
        yield _("Rows left out for want of a group: {count}.").format(count=rows.ungrouped)


def _method(found: Sequence[ColumnSummary], summary: str) -> Iterator[str]:
    """Of the kinds of columns and tests that the table holds."""
    forms, tested = {each.form for each in found}, {each.form for each in found if each.comparison}
    of_numbers = {
        "auto": _(
            "Continuous variables were summarized as mean ± SD where the Shapiro–Wilk test rejected normality in no "
            "group (p ≥ 0.05), and otherwise as median and quartiles."
        ),
        "mean": _("Continuous variables were summarized as mean ± SD."),
        "median": _("Continuous variables were summarized as median and quartiles."),
    }
    if forms - {"counts"}:
        yield of_numbers[summary]
    if "mean" in tested:
        yield _("Means were compared by Welch's t test or analysis of variance.")
    if "median" in tested:
        yield _("Variables given as medians were compared by the Mann–Whitney U or Kruskal–Wallis test.")
    if "counts" in forms:
        yield _("Categorical variables were summarized as counts and percentages.")
    if "counts" in tested:
        yield _(
            "Proportions were compared by Pearson's chi-square test, or by Fisher's exact test where an expected count "
            "was below 1 or over a fifth of them were below 5."
        )
    if any(each.gaps.any() for each in found):
        yield _("These summaries used no imputed values.")
