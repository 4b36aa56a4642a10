"""Predicting a new table with a finished model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from learnerapp.common.blas import one_blas_thread
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray
from learnerapp.data.fingerprints import training_row_notices
from learnerapp.data.matching import RowNotes, align, match_columns, overview_of
from learnerapp.data.steps.replay import NewRows
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.verbatim import as_they_came
from learnerapp.learn.blending.model import blank_levels_of
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.headings import NOTES_HEADING, ColumnHeading, answer_headings
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.metrics.predictions import Evaluation, Predictions
from learnerapp.learn.sureness import sureness_columns, unusual_rows, why_unsure
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL, checked_level


@dataclass(frozen=True, eq=False)
class PredictedTable:
    table: Table
    """The input's rows and columns, followed by the added columns."""
    added: int
    """How many were added: each response's prediction and class scores, then the intervals and sets, then the notes."""
    notices: tuple[Message, ...]
    tests: dict[str, Evaluation]
    """By name, for the responses that the table holds."""
    empty: tuple[str, ...] = ()
    """The predictors that have no value in any row."""
    identifier: str | None = None
    """The column that names the rows."""
    answers: tuple[tuple[Column, ...], ...] = ()
    """For each response, its added columns that hold the prediction, and then its interval or its set of classes."""
    headings: Mapping[str, ColumnHeading] = field(default_factory=dict)
    """Of the added columns, by name."""

    def for_reading(self) -> Table:
        """The rows' names come first, then the predictions, then how sure they are. Empty answers are left out."""
        given, (*added, notes) = self.table.columns[: -self.added], self.table.columns[-self.added :]
        names = [column for column in given if column.name == self.identifier]
        answers = [*(own[0] for own in self.answers), *chain.from_iterable(self.answers)]
        filled = [column for column in dict.fromkeys([*answers, *added, notes]) if not np.isnan(column.values).all()]
        return replace(self.table, columns=(*names, *filled, *(column for column in given if column not in names)))


@one_blas_thread()
def predict(
    model: FinalModel, rows: NewRows, progress: Progress = no_progress, level: float = USUAL_LEVEL
) -> PredictedTable:
    """Every row is predicted, after the steps that the model's predictors need."""
    needs, level = model.needs, checked_level(level)
    done = model.replay.run(rows, needs.predictors, needs.responses)
    findings = {(each.note.id, each.column.name): each for each in done.findings if each.where.any()}
    notices = [*rows.table.notices, *_unused_mapping(model, rows.mapping), *done.notices]
    notices += (overview_of(finding, done.table) for finding in findings.values())
    added, tests, answers, unusual = list[Column](), {}, list[list[Column]](), np.zeros(len(done.table), bool)
    about: dict[Column, ColumnHeading] = {}
    for own in model.each:
        response, blank_levels = own.response, blank_levels_of(own.pipeline)
        aligned = align(done.table, own.predictors, response, blank_levels=blank_levels)
        scores = own.pipeline.score(aligned.x)
        prefix = f"score_{response.name}" if model.others else "score"
        added.append(Column(f"predicted_{response.name}", response.kind, own.decision.predict(scores), response.levels))
        answers.append([added[-1], *sureness_columns(own, aligned.x, scores, level)])
        added += (Column(f"{prefix}_{name}", Kind.NUMBER, scores[:, at]) for at, name in enumerate(response.levels))
        columns = [*added[-1 - len(response.levels) :], *answers[-1][1:]]
        # An older file has no intervals or sets.
        about.update(zip(columns, answer_headings(own, level, bool(model.others)), strict=False))
        findings = findings | {(each.note.id, each.column.name): each for each in aligned.notes.findings}
        said = [*aligned.notices, why_unsure(own, level)]
        for finding in list(unusual_rows(own, aligned, unusual)):
            findings[finding.note.id, response.name] = finding
            said.append(overview_of(finding, done.table))
            unusual |= finding.where
        notices += [notice for notice in said if notice and notice not in notices]
        if aligned.y is not None:
            known = np.flatnonzero(~np.isnan(aligned.y))
            scored = Predictions(known, np.zeros_like(known), known, aligned.y[known], scores[known], own.decision)
            tests[response.name] = evaluate(scored)
            seen = training_row_notices(own.fingerprints, np.column_stack([aligned.x, aligned.y])[known])
            # First, since it is what the scores mean.
            notices[:0] = [notice for notice in seen if notice not in notices]
    if any(own.response.levels and not own.decision.probabilities for own in model.each):
        notices.append(
            message("not-probabilities", "This model's scores are not probabilities. Higher means likelier.")
        )
    if findings and any(own.intervals and not why_unsure(own, level) for own in model.each):
        notices.append(
            message(
                "intervals-of-noted-rows",
                "The intervals hold for rows like the training rows, and may be too narrow for a row with a note.",
            )
        )
    added += (column for own in answers for column in own[1:])
    added.append(
        Column("notes", Kind.CATEGORY, *_notes(RowNotes([*findings.values()], len(done.table)), len(done.table)))
    )
    about[added[-1]] = NOTES_HEADING
    taken = set(done.shown.names)
    named = {c: replace(c, name=_unused_name(c.name, taken), values=np.ascontiguousarray(c.values)) for c in added}
    used = match_columns([variable.name for variable in needs.variables], rows.table, rows.mapping).values()
    table = replace(
        done.shown, columns=(*as_they_came(done.shown, set(used)), *named.values()), notices=(), verbatim={}
    )
    empty = tuple(v.name for v in needs.predictors if np.isnan(done.table.column(v.name).values).all())
    identifier, final = (
        _identifier(done.shown, model, rows.mapping),
        tuple(tuple(named[c] for c in own) for own in answers),
    )
    headings = {named[c].name: replace(heading, saved_name=named[c].name) for c, heading in about.items()}
    return PredictedTable(table, len(added), tuple(notices), tests, empty, identifier, final, headings)


def describe_scores(model: FinalModel, tests: Mapping[str, Evaluation]) -> list[str]:
    """A sentence for each response that was scored."""
    text = _("The table holds “{response}”, so its rows were scored: {scores}.")
    return [
        text.format(
            response=own.response.name,
            scores=", ".join(
                f"{_(metric.name)} {metric.show(test.values[metric.id])}"
                for metric in metrics(own.recipe.task)
                if metric.default_column
            ),
        )
        for own in model.each
        if (test := tests.get(own.response.name))
    ]


def _identifier(table: Table, model: FinalModel, mapping: Mapping[str, str]) -> str | None:
    """Of the columns that are no predictors or responses: labels that tell the rows apart, or the first column."""
    used = set(
        match_columns([v.name for v in (*model.needs.predictors, *model.needs.responses)], table, mapping).values()
    )
    first, *spare = table.columns
    spare = [column for column in spare if column.kind is Kind.CATEGORY and column.name not in used]
    leading = (
        [first] if first.name not in used and (first.kind is not Kind.NUMBER or not (first.values % 1).any()) else []
    )
    distinct = (column for column in (*leading, *spare) if len(np.unique(column.values)) == len(table))
    return next((column.name for column in chain(distinct, leading)), None)


def _unused_mapping(model: FinalModel, mapping: Mapping[str, str]) -> list[Message]:
    known = {variable.name for variable in model.needs.variables}
    unused = [name for name in mapping if name not in known]
    text = message(
        "unused-mapping",
        "The model uses no column of these names, so mapping them did nothing: {names}.",
        names=listing(unused),
    )
    return [text] if unused else []


def _notes(notes: Mapping[int, tuple[Message, ...]], rows: int) -> tuple[FloatArray, tuple[str, ...]]:
    codes = np.full(rows, np.nan)
    levels: dict[str, int] = {}
    for row, messages in notes.items():
        codes[row] = levels.setdefault(" ".join(map(str, messages)), len(levels))
    return codes, tuple(levels)


def _unused_name(name: str, taken: set[str]) -> str:
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name}_{number}"
    taken.add(unused)
    return unused
