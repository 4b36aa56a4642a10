"""learnerapp inspect"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from learnerapp.api.inputs import announce, choose_columns
from learnerapp.cli.options import (
    accepting,
    column_names,
    column_options,
    read,
    table_options,
)
from learnerapp.cli.output import print_json, print_table
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.examination import doubt_notices
from learnerapp.data.checks.notices import by_gravity
from learnerapp.data.doubts import Doubt
from learnerapp.data.overview import overview, role_labels
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.summary import summarize


@click.command(help=_("Show how a table is read: its columns, their roles, and what was done to it."))
@table_options
@column_options
@accepting("--seed", "--jobs")
def inspect(**options: Any) -> None:
    source = read(options)
    predictors, exclude = (column_names(source.names, options[name]) for name in ("predictors", "exclude"))
    found = source.examine(
        lambda table: choose_columns(table, options["response"], options["task"], predictors or None, exclude)
    )
    reading, table, setup = source.reading, found.table, found.setup
    assert setup is not None
    try:
        remarks = tuple(notice for own in setup.each() for notice in make_problem(table, own).notices)
    except InputError as obstacle:
        # A table that cannot be trained on is just what someone would inspect.
        remarks = (obstacle.message,)
    notices = (*doubt_notices(found.doubts), *by_gravity([*found.remarks, *remarks]))
    roles = dict.fromkeys(table.names, "unused") | dict.fromkeys(setup.predictors, "predictor")
    roles |= dict.fromkeys(setup.targets, "response")
    guesses = {
        name: value
        for name, value in asdict(reading.options).items()
        if value is not None and name not in ("kinds", "answers")
    }
    summaries = summarize(table)
    announce(notices)
    if options["as_json"]:
        print_json(
            {
                "rows": len(table),
                "task": setup.task.value,
                "response": setup.response,
                "reading": guesses,
                "steps": steps_as_json(found.steps),
                "questions": [_as_json(doubt) for doubt in found.questions],
                "repairs": [
                    _as_json(doubt) | {"chosen": doubt.chosen}
                    for doubt in found.doubts
                    if doubt.default and not doubt.is_offer
                ],
                "columns": [asdict(summary) | {"role": roles[summary.name]} for summary in summaries],
                "notices": [str(notice) for notice in notices],
            }
        )
        return
    click.echo(
        _("{name}: {rows} rows, {columns} columns").format(name=table.name, rows=len(table), columns=len(summaries))
    )
    # Only what the command has an option for.
    shown = {name: value for name, value in guesses.items() if name in options}
    settings = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in shown.items())
    click.echo(", ".join([*settings, f"task={setup.task.value}"]))
    columns = overview(summaries, role_labels(table, setup)).columns
    rows = ([column.text(row) for column in columns] for row in range(len(summaries)))
    print_table([column.name for column in columns], rows, numeric=(3, 4))
    _print_doubts(_("Questions to answer before training:"), found.questions)
    _print_doubts(_("Repairs, and how to undo them:"), [d for d in found.doubts if d.is_repaired])
    _print_doubts(_("Changes on offer:"), [d for d in found.doubts if d.is_offer and not d.answer])


def _as_json(doubt: Doubt) -> dict[str, object]:
    column = doubt.columns[0] if doubt.columns else None
    return {"id": doubt.id, "column": column, "text": str(doubt.text), "choices": list(doubt.options)}


def _print_doubts(heading: str, doubts: Sequence[Doubt]) -> None:
    if doubts:
        click.echo(f"\n{heading}")
    for doubt in doubts:
        click.echo(f"- {doubt.text}")
        for choice, meaning in doubt.options.items():
            if choice != doubt.chosen:
                click.echo(f"    {doubt.option_for(choice)}  ({meaning})")
