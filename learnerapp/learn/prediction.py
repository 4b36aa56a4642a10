"""Predicting a new table with a finished model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray
from learnerapp.data.fingerprints import training_row_notices
from learnerapp.data.matching import align
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.metrics.predictions import Evaluation, Predictions


@dataclass(frozen=True, eq=False)
class PredictedTable:
    table: Table
    """The input's rows and columns, followed by the added columns."""
    added: int
    """How many were added: the prediction, a score for each class, and the notes."""
    notices: tuple[Message, ...]
    test: Evaluation | None
    """Where the table holds the response."""


def predict(
    model: FinalModel, table: Table, mapping: Mapping[str, str] | None = None, progress: Progress = no_progress
) -> PredictedTable:
    """`mapping` names the table's column for predictors that go by another name there."""
    aligned = align(table, model.predictors, model.response, mapping)
    scores = model.pipeline.score(aligned.x)
    response = model.response
    added = [(f"predicted_{response.name}", response.kind, model.decision.predict(scores), response.levels)]
    added += [(f"score_{name}", Kind.NUMBER, scores[:, index], ()) for index, name in enumerate(response.levels)]
    added.append(("notes", Kind.CATEGORY, *_notes(aligned.notes, len(table))))
    columns = list(table.columns)
    taken = set(table.names)
    for name, kind, values, levels in added:
        columns.append(Column(_unused_name(name, taken), kind, np.ascontiguousarray(values), levels))
    notices, test = (*table.notices, *_unused_mapping(model, mapping or {}), *aligned.notices), None
    if aligned.y is not None:
        rows = np.flatnonzero(~np.isnan(aligned.y))
        test = evaluate(Predictions(rows, np.zeros_like(rows), rows, aligned.y[rows], scores[rows], model.decision))
        # First, since it is what the scores mean.
        notices = (*training_row_notices(model.fingerprints, np.column_stack([aligned.x, aligned.y])[rows]), *notices)
    if response.levels and not model.decision.probabilities:
        notices = (
            *notices,
            message("not-probabilities", "This model's scores are not probabilities. Higher means likelier."),
        )
    return PredictedTable(Table(table.name, tuple(columns)), len(added), notices, test)


def describe_scores(model: FinalModel, test: Evaluation) -> str:
    shown = (metric for metric in metrics(model.recipe.task) if metric.default_column)
    return _("The table holds the response, so its rows were scored: {scores}.").format(
        scores=", ".join(f"{_(metric.name)} {metric.show(test.values[metric.id])}" for metric in shown)
    )


def _unused_mapping(model: FinalModel, mapping: Mapping[str, str]) -> list[Message]:
    known = {variable.name for variable in (*model.predictors, model.response)}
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
