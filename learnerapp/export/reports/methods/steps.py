"""How the table that was read became the table that was learned from."""

from collections.abc import Iterable, Iterator, Sequence

from learnerapp.common.display_names import displayed
from learnerapp.common.i18n import _
from learnerapp.data.checks.notices import unused_columns
from learnerapp.data.formulas.syntax import with_display_names
from learnerapp.data.steps.aggregate import STATISTICS, Aggregate
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.base import ColumnStep, Step
from learnerapp.data.steps.columns import Drop, Rename, Retype
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.not_detected import NotDetected
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.pivot import Pivot
from learnerapp.data.steps.recode import Recode
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Kind, with_unit
from learnerapp.export.reports.wording import clauses, fill, in_sentence, series
from learnerapp.study.study import Study

STATED_NOTICES = (
    "blank-keys",
    "bounds",
    "filter-blanks",
    "hidden-rows",
    "other-units",
    "unmatched-rows",
    "unreadable-dates",
    "unreadable-numbers",
)
"""The ids of the notices that say, with no advice, how values were changed or rows left out."""


def step_sentences(study: Study) -> Iterator[str]:
    source = study.source
    unused = unused_columns(source, study.table, study.steps, study.setup) if study.problem_or_none else set()
    steps = [s for s in study.steps if not (s.repairs and isinstance(s, ColumnStep) and unused.issuperset(s.columns))]
    if steps:
        text = _("The original table had {rows} rows and {columns} columns.")
        yield fill(text, rows=f"{len(source):,}", columns=f"{len(source.columns):,}")
        if len(steps) == 1:
            yield fill(_("Before the analysis, {step}."), step=_clause(steps[0]))
        else:
            yield fill(_("It was prepared in this order: {steps}."), steps=_numbered(steps))
    yield from (str(notice) for notice in study.remarks if notice.id in STATED_NOTICES)


def _numbered(steps: Sequence[Step]) -> str:
    text = _("({number}) {step}")
    return clauses(fill(text, number=number, step=_clause(step)) for number, step in enumerate(steps, 1))


def _clause(step: Step) -> str:
    text = _plain_clause(step)
    if isinstance(step, TwoTableStep) and step.steps:
        return fill(_("{step} (in that table, {steps})"), step=text, steps=clauses(map(_clause, step.steps)))
    return text


def _names(columns: Iterable[str]) -> str:
    return series(displayed(name).name for name in columns)


def _plain_clause(step: Step) -> str:
    columns = _names(step.columns) if isinstance(step, ColumnStep | Drop) else ""
    match step:
        case Filter():
            return fill(
                _("only the rows that met the condition {condition} were kept"), condition=with_display_names(step.keep)
            )
        case Exclude() if step.repairs:
            return fill(_("rows that summarized other rows were excluded (n = {count})"), count=len(step.rows))
        case Exclude():
            return fill(_("selected rows were excluded (n = {count})"), count=len(step.rows))
        case Formula() if step.name in step.sources().get(step.name, ()) and displayed(step.name).name == step.name:
            return fill(
                _("{column} was replaced by {formula}"),
                column=displayed(step.name).name,
                formula=with_display_names(step.formula, step.name),
            )
        case Formula():
            return fill(
                _("{column} was calculated as {formula}"),
                column=displayed(step.name).name,
                formula=with_display_names(step.formula, step.name),
            )
        case Recode():
            pairs = (f"“{old}” → {_('missing') if new is None else f'“{new}”'}" for old, new in step.map.items())
            return fill(_("values of {columns} were recoded ({changes})"), columns=columns, changes=series(pairs))
        case Retype():
            texts = {
                Kind.NUMBER: _("the values of {columns} were treated as numbers"),
                Kind.CATEGORY: _("the values of {columns} were treated as categories"),
                Kind.DATE: _("the values of {columns} were treated as dates"),
            }
            return fill(texts[step.type], columns=columns)
        case Blanks():
            return fill(_("blank cells in {columns} were set to {value}"), columns=columns, value=step.means)
        case FillDown():
            return fill(_("blank cells in {columns} were filled with the value above them"), columns=columns)
        case NotDetected():
            text = _("non-detects in {columns} were replaced by half of the column's smallest value")
            return fill(text, columns=columns)
        case Numbers() if step.unit:
            return fill(_("entries in {columns} were converted to numbers in {unit}"), columns=columns, unit=step.unit)
        case Numbers():
            return fill(_("entries in {columns} were converted to numbers"), columns=columns)
        case Rename():
            names = {old: step.map.get(old, old) for old in (*step.map, *step.units) if old not in step.map.values()}
            changes = (
                f"{old} → {with_unit(new, step.units.get(new, ''))}" for old, new in (names | {**step.map}).items()
            )
            return fill(_("columns were relabeled ({changes})"), changes=series(changes))
        case Drop():
            return fill(_("the data on {columns} were removed"), columns=columns)
        case Join():
            return fill(_("the columns of {table} were joined by {keys}"), table=step.other_name, keys=_names(step.on))
        case Append():
            return fill(_("the rows of {table} were appended"), table=step.other_name)
        case Aggregate():
            summaries = (
                fill(
                    _("the {statistics} of {column}"),
                    statistics=series(in_sentence(_(STATISTICS[id].label)) for id in ids),
                    column=displayed(name).name,
                )
                for name, ids in step.columns.items()
            )
            text = _("the rows were grouped by {keys} and summarized by {summaries}")
            return fill(text, keys=_names(step.by), summaries=series(summaries))
        case Pivot():
            text = _("the table was reshaped to one row for each {keys}, with {values} in a column for each {names}")
            return fill(text, keys=_names(step.index), values=_names([step.values]), names=_names([step.names]))
        case Transpose():
            return _("rows and columns were transposed")
    return step.describe()
