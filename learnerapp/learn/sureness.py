"""What is said beside each prediction: its interval or its possible classes, and whether its row is unusual."""

import math
from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.matching import Aligned, Finding
from learnerapp.data.table import Column, Kind, show_value
from learnerapp.learn.final_model import FinalModel

CLASS_SEPARATOR = " | "


def sureness_columns(model: FinalModel, x: FloatArray, scores: FloatArray, level: float) -> list[Column]:
    """Blank where the model cannot tell, and none for an older file."""
    name, predicted, blank = model.response.name, model.decision.predict(scores), np.full(len(x), np.nan)
    if model.errors is None and not model.resubstituted:
        return []
    able = why_unsure(model, level) is None
    if not model.response.levels:
        ends = model.intervals.around(predicted, x, model.predictors, level) if able and model.intervals else None
        lower, upper = ends or (blank, blank)
        return [Column(f"lower_{name}", Kind.NUMBER, lower), Column(f"upper_{name}", Kind.NUMBER, upper)]
    if not (able and model.class_sets):
        return [Column(f"possible_{name}", Kind.CATEGORY, blank)]
    possible = model.class_sets.possible(scores, model.decision.probabilities, predicted, level)
    packed = np.packbits(possible, axis=1)
    _sets, first, codes = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    classes = np.array(model.response.levels, dtype=object)
    labels = tuple(CLASS_SEPARATOR.join(classes[possible[row]]) for row in first)
    return [Column(f"possible_{name}", Kind.CATEGORY, codes.astype(np.float64), labels)]


def describe_sureness(model: FinalModel, x: FloatArray, scores: FloatArray, level: float) -> Message:
    """Of one row, in a sentence."""
    if reason := why_unsure(model, level):
        return reason
    predicted, percent = model.decision.predict(scores), 100 * level
    if model.intervals:
        low, high = (f"{end[0]:z.6g}" for end in model.intervals.around(predicted, x, model.predictors, level))
        return message(
            "row-interval", "{percent}% prediction interval: {low} to {high}", percent=percent, low=low, high=high
        )
    assert model.class_sets is not None
    possible = model.class_sets.possible(scores, model.decision.probabilities, predicted, level)[0]
    classes = [model.response.levels[index] for index in np.argsort(-scores[0], kind="stable") if possible[index]]
    return message(
        "row-classes",
        "Classes that cannot be ruled out at {percent}%: {classes}",
        percent=percent,
        classes=listing(classes, 8),
    )


def why_unsure(model: FinalModel, level: float) -> Message | None:
    """Why the model gives no intervals, or no sets of classes, at this level."""
    name, errors = model.response.name, model.errors
    if model.resubstituted:
        return message(
            "unvalidated-intervals",
            "The model cannot say how sure it is of “{response}”: under resubstitution no rows were held out, and "
            "errors on training rows are too small. Train it with cross-validation.",
            response=name,
        )
    if errors is None:
        return message(
            "no-intervals",
            "This model file is from an earlier version, and holds nothing to make prediction intervals or sets of "
            "classes from, or to tell unusual rows by. Export the model again from its session.",
        )
    if errors.reaches(level):
        return None
    return message(
        "too-few-for-intervals",
        "There are too few rows to say how sure the model is of “{response}” at {percent}%. That takes {needed} "
        "independent held-out rows or groups, and its validation amounts to {rows}. Add rows, or lower the level.",
        response=name,
        percent=100 * level,
        needed=math.ceil(level / (1 - level) - 1e-9),
        rows=math.floor(errors.rows + 1e-9),
    )


def unusual_rows(model: FinalModel, aligned: Aligned, noted: BoolArray) -> Iterator[Finding]:
    """Leaving out the rows that are `noted` as unusual already, and those with a cell far out of range."""
    if model.novelty is None:
        return
    found, predictors = model.novelty.examine(aligned.x), model.predictors
    unusual = (found.strangeness > 1) & ~noted
    for finding in aligned.notes.findings:
        if finding.note.id == "out-of-range":
            unusual &= ~finding.where
    name, paired = model.response.name, unusual & (found.pairs[:, 0] >= 0)
    if (unusual & ~paired).any():
        note = message(
            "unusual-row",
            "This row is unlike the training rows, so its prediction is doubtful. “{value}” fits the rest of the row "
            "least.",
        )
        names = tuple(variable.name for variable in predictors)
        yield Finding(note, Column(name, Kind.CATEGORY, found.cells.astype(np.float64), names), unusual & ~paired)
    if paired.any():
        codes, texts = np.full(len(paired), np.nan), dict[str, int]()
        for row in np.flatnonzero(paired):
            cells = ((predictors[column], aligned.x[row, column]) for column in found.pairs[row])
            text = ", ".join(f"{v.name} = {show_value(value, v.kind, v.levels)}" for v, value in cells)
            codes[row] = texts.setdefault(text, len(texts))
        note = message("unusual-pair", "This row is unlike the training rows, none of which has {value}.")
        yield Finding(note, Column(name, Kind.CATEGORY, codes, tuple(texts)), paired)
