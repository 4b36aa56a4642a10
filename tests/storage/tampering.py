"""Edits that keep a file well-formed, and all that the app goes on to do with one that it has opened."""

import copy
import warnings
from contextlib import suppress
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import LearnerError
from learnerapp.common.parameters import complete
from learnerapp.data.steps.base import run_steps
from learnerapp.data.steps.other_table import describe_fully
from learnerapp.data.steps.replay import NewRows
from learnerapp.export.equations import describe_model
from learnerapp.export.script import script
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.prediction import predict
from learnerapp.plots.specs.base import View
from learnerapp.session.drawing import check_needs
from learnerapp.storage.codec import Document
from learnerapp.study.final import finished_models
from learnerapp.study.results_table import measures
from tests.plots.specs.kinds import charts_for

_ODD = {
    int: [-1, 0, 1, 2, 3, 1000, 2**31, 2**63, -(10**30)],
    float: [0.0, -1.0, 1e-320, 1e308, -1e308, {"number": "nan"}, {"number": "inf"}, 3],
    str: ["", "none", "linear", "category", "date", "number", "trained", "time", "{cause}{cause}", "\ud800", "2.1"],
    bool: [True, False, 1],
    type(None): [0, 0.5, True, "x", {"array": 0}, {"record": 0}],
}
_ODD_CELLS = {"f": [np.nan, np.inf, -np.inf, 1e308, -1e308, 0, -1, 0.5, 99], "i": [-2, -1, 0, 1, 2, 35, 99, 2**31 - 1]}


def tampered(document, random):
    """A copy with one value or one array changed."""
    records, arrays = list(document.records), list(document.arrays)
    # Each type of record is as likely as another, however many there are of it.
    kind = random.choice(sorted({record["type"] for record in records}))
    index = random.choice([index for index, record in enumerate(records) if record["type"] == kind])
    records[index] = copy.deepcopy(records[index])
    holder = records[index]["fields"]
    key = random.choice(list(holder))
    while isinstance(value := holder[key], list | dict) and value and random.random() < 0.8:
        if "array" in value:
            arrays[value["array"]] = _odd_array(arrays[value["array"]], random)
            return Document(records, arrays)
        holder, key = value, random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if key == "record":
        alike = [other for other in range(index) if records[other]["type"] == records[value]["type"]]
        holder[key] = random.choice([*alike, index])
    elif isinstance(value, list):
        holder[key] = random.choice([[], value[1:], value[::-1], value + value[:1]])
    elif isinstance(value, dict):
        holder[key] = random.choice([None, None, dict(list(value.items())[1:]), value | {"7": "x"}])
    else:
        holder[key] = random.choice([*_ODD[type(value)], None])
    return Document(records, arrays)


def _odd_array(array, random):
    if array.size and array.dtype.kind in _ODD_CELLS and random.random() < 0.7:
        changed = array.copy()
        changed.flat[random.choice([random.randrange(array.size), slice(None)])] = random.choice(
            _ODD_CELLS[array.dtype.kind]
        )
        return changed
    shapes = [array[1:], array[:0], array[..., 1:], array[::-1], array.T, array[None], np.concatenate([array, array])]
    return random.choice([*shapes, array.astype(np.float32), np.zeros((), array.dtype)])


def _attempt(function, *arguments):
    """A plain refusal is a fair answer to absurd numbers, and so is an overflow to infinity."""
    with suppress(LearnerError), warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        function(*arguments)


def use_model(model, table):
    _attempt(predict, model, NewRows(table))


def use_study(study, cards):
    "".join(map(str, study.notices)).encode()
    for column in study.table.columns:
        "".join(map(column.typed, range(len(study.table)))).encode()
    study.best()
    "".join(map(describe_fully, study.steps)).encode()
    _attempt(run_steps, study.source, study.steps)
    for card in cards:
        f"{card.title} {card.error} {[measure.value(card) for measure in measures(study)]}".encode()
        _attempt(script, study, card, "model")
        if card.result:
            _attempt(evaluate, card.result.validation.predictions)
        if card.search and card.result:
            _attempt(card.search.with_correction, study.problem, study.decision(card))
        if card.final:
            _attempt(lambda card: use_model(finished_models([(study, card)]), study.source), card)
        if card.fitted:
            _attempt(describe_model, study.problem, card.recipe, card.fitted, study.decision(card))
        for kind in charts_for(study.task):
            if kind.drawing.request is None and (kind.needs != "fitted" or card.fitted):
                for each in study.sets if kind.for_test else study.sets[:1]:
                    _attempt(draw, kind, View(study, card, each.id))


def draw(kind, view):
    check_needs(kind, view)
    return kind.drawing.build(replace(view, options=complete(kind.drawing.options(view), {})))
