"""learnerapp optimize"""

import sys
from pathlib import Path
from typing import Any

import click
import numpy as np

from learnerapp.api.inputs import announce
from learnerapp.cli.options import (
    FILE,
    TABLE_OUTPUT,
    accepting,
    assignments,
    column_names,
)
from learnerapp.cli.output import json_option, print_json, print_table
from learnerapp.cli.predict import level_option
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.data.table import Column, Kind
from learnerapp.export.tables import write_table
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.optimization import candidates
from learnerapp.learn.optimization.bounds import by_known_name
from learnerapp.learn.optimization.goal import USUAL_COUNT, Aim, Goal
from learnerapp.learn.prediction import PredictedTable
from learnerapp.learn.sureness import CLASS_SEPARATOR
from learnerapp.storage.files import load_model

_BAR_STEPS = 1000


@click.command(help=_("Find the inputs for which a saved model predicts the best result."))
@click.argument("model", type=FILE)
@click.option("--maximize", is_flag=True, help=_("Make the response as high as possible."))
@click.option("--minimize", is_flag=True, help=_("Make the response as low as possible."))
@click.option("--target", metavar="V", help=_("Hit this value, or make this class most likely."))
@click.option("--class", "label", metavar="CLASS", help=_("The class whose score is maximized or minimized."))
@click.option("--response", metavar="COL", default="", help=_("The response to optimize; by default the first."))
@click.option("--fix", multiple=True, metavar="COL=V", help=_("Keep an input at this value."))
@click.option(
    "--range",
    "--limit",
    "ranges",
    multiple=True,
    metavar="COL=LOW:HIGH",
    help=_("The range of an input or a response; one end may be empty. For a category: COL=A,B."),
)
@click.option("--whole", "--integer", multiple=True, metavar="COL,COL", help=_("These take whole numbers only."))
@click.option("--continuous", multiple=True, metavar="COL,COL", help=_("These may take fractions."))
@click.option("--constraint", multiple=True, metavar="FORMULA", help=_("A condition, such as [a] + [b] = 100."))
@click.option("--anywhere", is_flag=True, help=_("Allow combinations that are unlike the training rows."))
@click.option("--candidates", "count", type=int, default=USUAL_COUNT, show_default=True, help=_("How many to list."))
@level_option
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, help=_("Decides where the search starts."))
@accepting("--jobs")
@click.option("--output", type=TABLE_OUTPUT, help=_("The file to write."))
@json_option
def optimize(model: Path, **options: Any) -> None:
    record = load_model(model)
    goal, hidden = _goal(record, options), not (sys.stderr and sys.stderr.isatty())
    with click.progressbar(length=_BAR_STEPS, label=_("Optimizing"), file=sys.stderr, hidden=hidden) as bar:
        found = candidates.optimize(record, goal, lambda share: bar.update(max(int(share * _BAR_STEPS) - bar.pos, 0)))
    predicted, notices = found.predicted, (*found.warnings, *found.notices)
    if options["output"]:
        write_table(predicted.table, options["output"])
    announce(notices)
    if options["as_json"]:
        listed = [_candidate(record, predicted, found.response, row) for row in range(len(predicted.table))]
        about = {"response": record.each[found.response].response.name, "level": goal.level}
        print_json(about | {"candidates": listed, "notices": list(map(str, notices))})
        return
    columns = found.for_reading.columns
    rows = ([column.text(row) for column in columns] for row in range(len(predicted.table)))
    print_table([c.name for c in columns], rows, [at for at, c in enumerate(columns) if c.kind is Kind.NUMBER])


def _goal(model: FinalModel, options: dict[str, Any]) -> Goal:
    aims = [aim for aim in Aim if options[aim.value] not in (None, False)]
    if len(aims) > 1 or not (aims or options["label"]) or (options["label"] and options["target"]):
        raise InputError("one-aim", "Give one of --maximize, --minimize and --target.")
    variables = {v.name: v for v in (*model.needs.variables, *model.input_space.variables)}
    ranges = {
        name: tuple(column_names(variables[name].levels, (text,)) if variables[name].levels else text.split(":"))
        for name, text in by_known_name(assignments(options["ranges"]), [*variables]).items()
    }
    whole = {name: key == "whole" for key in ("whole", "continuous") for name in column_names(variables, options[key])}
    return Goal(
        aims[0] if aims else Aim.MAXIMIZE,
        options["target"] or options["label"] or "",
        options["response"],
        assignments(options["fix"]),
        ranges,
        whole,
        options["constraint"],
        not options["anywhere"],
        options["count"],
        options["level"],
        options["seed"],
    )


def _candidate(model: FinalModel, predicted: PredictedTable, optimized: int, row: int) -> dict[str, Any]:
    columns, responses = predicted.table.columns, {}
    for own, (prediction, *sureness) in zip(model.each, predicted.answers, strict=True):
        classes, cells = own.response.levels, [_value(column, row) for column in sureness]
        lower, upper = cells if cells and not classes else (None, None)
        responses[own.response.name] = answer = {"prediction": _value(prediction, row), "lower": lower, "upper": upper}
        if classes:
            scores = zip(classes, columns[columns.index(prediction) + 1 :], strict=False)
            answer["scores"] = {name: _value(column, row) for name, column in scores}
            answer["possible"] = cells[0].split(CLASS_SEPARATOR) if cells and cells[0] else None
    inputs = {column.name: _value(column, row) for column in columns[: -predicted.added]}
    others = {"responses": responses} if model.others else {}
    return {"inputs": inputs, **[*responses.values()][optimized], **others, "notes": columns[-1].text(row)}


def _value(column: Column, row: int) -> Any:
    if np.isnan(column.values[row]):
        return None
    return float(column.values[row]) if column.kind is Kind.NUMBER else column.text(row)
