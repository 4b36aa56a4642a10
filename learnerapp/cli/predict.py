"""learnerapp predict"""

from pathlib import Path
from typing import Any

import click
import numpy as np

from learnerapp.api.inputs import announce, as_steps, new_rows
from learnerapp.cli.options import (
    FILE,
    TABLE_OUTPUT,
    accepting,
    assignments,
    lookup_option,
    reading_options,
    table_options,
)
from learnerapp.cli.output import print_json
from learnerapp.common.i18n import _
from learnerapp.data.steps.recording import after_steps
from learnerapp.export.tables import write_table
from learnerapp.learn import prediction
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL
from learnerapp.storage.files import load_model

level_option = click.option(
    "--level",
    type=float,
    default=USUAL_LEVEL,
    show_default=True,
    help=_("The share of new rows that the intervals, or the sets of classes, are to cover."),
)


@click.command(help=_("Predict the rows of a table with a saved model."))
@click.argument("model", type=FILE)
@table_options
@accepting("--seed", "--jobs")
@click.option("--output", required=True, type=TABLE_OUTPUT, help=_("The file to write."))
@click.option("--map", "mapping", multiple=True, metavar="PREDICTOR=COL", help=_("The column that holds a predictor."))
@lookup_option
@level_option
def predict(model: Path, output: Path, mapping: tuple[str, ...], level: float, **options: Any) -> None:
    record = load_model(model)
    new = new_rows(
        options["table"],
        record.needs,
        assignments(mapping),
        assignments(options["lookup"]),
        **reading_options(options),
        answers=assignments(options["answer"]),
    )
    if options["steps"]:
        new = after_steps(new, as_steps(options["steps"], options["table"]), record.replay)
    predicted = prediction.predict(record, new, level=level)
    write_table(predicted.table, output)
    announce(predicted.notices)
    rows, noted = len(predicted.table), int(np.count_nonzero(~np.isnan(predicted.table.columns[-1].values)))
    if options["as_json"]:
        notices = [str(notice) for notice in predicted.notices]
        tests = {name: test.values for name, test in predicted.tests.items()}
        scores = {"test": tests.get(record.response.name)} | ({"tests": tests} if record.others else {})
        print_json({"rows": rows, "noted": noted, "output": str(output), "level": level, "notices": notices} | scores)
        return
    click.echo(
        _("Rows predicted: {rows}; with a note: {noted}. Saved to {path}").format(rows=rows, noted=noted, path=output)
    )
    for sentence in prediction.describe_scores(record, predicted.tests):
        click.echo(sentence)
