"""A finished model as one graph, from the columns of a raw table to the predictions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.data import gap_codes
from learnerapp.data.dataset import Variable
from learnerapp.data.matching import read_as
from learnerapp.data.steps.base import ColumnStep, Effect, Step
from learnerapp.data.steps.columns import Retype
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.needs import needed_steps, origins
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.replaying import named_numbers, respelled
from learnerapp.data.table import Kind
from learnerapp.data.types.numerals import number_text
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.cells import (
    FIRST_TEXTS,
    Cells,
    Labels,
    NeedsQuantities,
    Quantities,
    column_of,
    finite,
    reading,
)
from learnerapp.export.portable.fitted import scores
from learnerapp.export.portable.graph import Value
from learnerapp.export.portable.steps import Sheet, made, texts_in
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.metrics.predictions import Decision

GAP_MARKS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "null", "NULL", "-", "--", "?", ".", "/", " ")
"""The usual ones. Whether such a text is a gap or a label is left to the app's reader."""


@dataclass(frozen=True)
class Input:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    """Those that training had, where the model remembers them."""
    texts: tuple[str, ...] = ()
    """A label enters the graph as its place among these: 0 if it is empty, and 1 if it is none of them."""


@dataclass(frozen=True, eq=False)
class Output:
    response: Variable
    prediction: Value
    """A number, or the index of a class."""
    scores: Value


@dataclass(frozen=True, eq=False)
class Program:
    inputs: tuple[Input, ...]
    x: Value
    """A column for each input."""
    outputs: tuple[Output, ...]
    notices: tuple[Message, ...]
    """What the caller has to do to the inputs."""

    @property
    def scopes(self) -> dict[int, list[Value]]:
        return g.schedule(value for output in self.outputs for value in (output.prediction, output.scores))


def program_of(model: FinalModel) -> Program:
    """Its inputs are what someone who types one row is asked for. Raises InputError for what cannot be written."""
    asked, finished = model.needs.typed
    parts = {name: own for name, own in origins(model.replay.steps).items() if name in _names(model.needs.predictors)}
    raw = _names(asked).keys() & _names(model.replay.inputs).keys()
    given = [name for name, own in parts.items() if finished or not all(_is_by_row(part, raw) for part in own)]
    needed = needed_steps(model.replay.steps, parts.keys() - given)
    steps = [each.step for each in needed if each.required and each.step.effect is not Effect.RESHAPE]
    kinds = _first_types(steps)
    while True:
        try:
            return _program(model, [replace(v, kind=kinds.get(v.name, v.kind)) for v in asked], steps, given)
        except NeedsQuantities as need:
            kinds[need.name] = need.kind


def _names(variables: Iterable[Variable]) -> dict[str, Variable]:
    return {variable.name: variable for variable in variables}


def _is_by_row(part: str | Step, raw: set[str]) -> bool:
    return part in raw if isinstance(part, str) else part.effect is not Effect.RESHAPE and not isinstance(part, Join)


def _first_types(steps: Sequence[Step]) -> dict[str, Kind]:
    """A column that is retyped before anything else reads it is asked for in its new type."""
    first = {name: step for step in reversed(steps) for read in step.sources().values() for name in read}
    return {name: step.type for name, step in first.items() if isinstance(step, Retype)}


def _program(model: FinalModel, asked: Sequence[Variable], steps: Sequence[Step], given: Sequence[str]) -> Program:
    x, trained = g.source(len(asked)), _names(model.needs.variables)
    predictors, readers = _names(model.needs.predictors), dict[str, list[Step]]()
    for step in steps:
        for name in {name for read in step.sources().values() for name in read}:
            readers.setdefault(name, []).append(step)
    touched = predictors.keys() & {*readers, *(name for step in steps for name in step.sources())}
    known = {text for step in steps for text in texts_in(step)}.union(*(predictors[name].levels for name in touched))
    # A raw column's labels are kept only if they are few.
    asked = [replace(v, levels=v.levels or predictors.get(v.name, v).levels) for v in asked]
    inputs = [_input(variable, known if variable.name in readers else ()) for variable in asked]
    sheet = Sheet({}, frozenset(known))
    for place, own in enumerate(inputs):
        sheet.columns[own.name] = _cells(own, x, place, trained[own.name], readers.get(own.name, []))
    as_given = {name: sheet.columns[name] for name in given}
    for step in steps:
        sheet.columns.update({name: made(step, name, sheet) for name in step.sources()})
    sheet.columns.update(as_given)
    outputs = []
    for each in model.each:
        columns = g.join(_coded(sheet.columns[v.name], v) for v in each.predictors)
        own_scores = scores(each.pipeline, _measured(_rescaled(columns, each.predictors), each.predictors))
        outputs.append(Output(each.response, _decided(each.decision, own_scores), own_scores))
    return Program(tuple(inputs), x, tuple(outputs), tuple(_notices(given, sheet.left_to_caller)))


def _input(variable: Variable, known: Iterable[str]) -> Input:
    if variable.kind is not Kind.CATEGORY:
        return Input(variable.name, variable.kind)
    spellings = (text for label in (*variable.levels, *sorted(known)) for text in _spellings(label))
    texts = dict.fromkeys([*FIRST_TEXTS, *variable.levels, *spellings, *GAP_MARKS])
    return Input(variable.name, variable.kind, variable.levels, tuple(texts))


def _spellings(label: str) -> Iterator[str]:
    """Those that are likely to come up. What each one means is left to the app's own matching."""
    yield from (label, label.lower(), label.upper(), label.capitalize())
    if not np.isnan(number := reading(Kind.NUMBER, label)):
        yield from (number_text(number), repr(float(number)))
    if number in (0, 1):
        yield from (spell(str(bool(number))) for spell in (str, str.lower, str.upper))


def _cells(own: Input, x: Value, place: int, trained: Variable, readers: Sequence[Step]) -> Cells:
    """An input as the first step sees it."""
    if own.kind is Kind.CATEGORY:
        column = column_of(own.texts, own.name)
        if readers and trained.levels:
            column = respelled(column, trained, [])
        readings = [reading(kind, level) for level in trained.levels for kind in (Kind.NUMBER, Kind.DATE)]
        is_truth = {level.lower() for level in trained.levels} <= {"true", "false"}
        numeric = not trained.levels or not (is_truth or np.isnan(readings).all())
        return Labels(g.cast(x[place], g.Type.INDEX), column, True, None, own.name if numeric else "")
    values = finite(x)[place]
    if trained.kind is own.kind and not all(isinstance(step, ColumnStep) for step in readers):
        if not any(isinstance(step, Numbers) for step in readers):
            values = _rescaled(values, [trained])
        cleaned = _measured(values, [trained])
        named = np.array(named_numbers(readers))
        values = g.where(g.equal(abs(values), named).max(), values, cleaned) if len(named) else cleaned
    return Quantities(values, own.kind)


def _coded(cells: Cells, variable: Variable) -> Value:
    """As in Dataset.x."""
    if variable.kind is not Kind.CATEGORY:
        return cells.read_as(variable.kind)
    labels = cells.as_labels(variable.levels)
    return g.look_up(read_as(labels.column, variable)[0], labels.index)


def _rescaled(x: Value, variables: Sequence[Variable]) -> Value:
    """12 among fractions that were typed as 12%, as in mend()."""
    percent = np.array([v.percent and v.mended and v.kind is Kind.NUMBER for v in variables])
    if not percent.any():
        return x
    top, bottom = np.array([(2 * v.high, v.low / 2) for v in variables]).T
    return g.where((x > top) & (x / 100 <= top) & (x / 100 >= bottom) & percent, x * 0.01, x)


def _measured(x: Value, variables: Sequence[Variable]) -> Value:
    """With gaps for what unmeasured() finds."""
    low, high = np.array([(v.low, v.high) for v in variables]).T
    labels = np.array([v.kind is Kind.CATEGORY for v in variables])
    coded = np.array([v.mended for v in variables]) & (low < high) & ~labels
    sizes, largest = abs(x), np.maximum(abs(low), abs(high))
    wrong = sizes > np.where(labels, np.inf, gap_codes._ABSURD * np.maximum(largest, 1))
    if coded.any():
        codes = np.array(sorted(gap_codes.CODES))
        reach = gap_codes.SURELY_APART * (high - low)
        is_far = ((low - x > reach) | (x - high > reach)) & (sizes > np.maximum(100, gap_codes.APART * largest))
        is_code = g.repeat(len(codes), sizes < 0, lambda found, at: found | g.equal(sizes, g.look_up(codes, at)))
        wrong |= (is_far | ((x < 0) & (low >= 0))) & is_code & coded
    return g.where(wrong, np.nan, x)


def _decided(decision: Decision, scores: Value) -> Value:
    """Decision.predict()"""
    if not decision.classes:
        return scores
    if decision.threshold is not None:
        return g.where(scores[decision.positive] >= decision.threshold, decision.positive, 1 - decision.positive)
    return g.smallest(scores @ decision.costs if decision.costs is not None and decision.probabilities else -scores, 1)


def _notices(given: Sequence[str], left_to_caller: Sequence[str]) -> Iterator[Message]:
    if given:
        yield message(
            "export-takes-finished",
            "The exported model does not join or combine rows. Give it these columns as they are after the steps: "
            "{columns}.",
            columns=listing(given, 20),
        )
    if left_to_caller:
        yield message(
            "export-takes-numbers",
            "The exported model takes plain numbers, so do these steps to the cells yourself: {steps}.",
            steps=listing(dict.fromkeys(left_to_caller), 20),
        )
