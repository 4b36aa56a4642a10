"""learnerapp predict"""

from pathlib import Path
from typing import Any

import click
import numpy as np

from learnerapp.api.inputs import announce
from learnerapp.cli.options import (
    FILE,
    OutputFile,
    accepting,
    assignments,
    check_keeps_input,
    read_fully,
    table_options,
)
from learnerapp.cli.output import print_json
from learnerapp.common.i18n import _
from learnerapp.export.tables import write_table
from learnerapp.learn import prediction as predicting
from learnerapp.storage.files import load_model


@click.command(help=_("Predict the rows of a table with a saved model."))
@click.argument("model", type=FILE)
@table_options
@accepting("--seed", "--jobs")
@click.option("--output", required=True, type=OutputFile(".csv", ".xlsx", ".mat"), help=_("The file to write."))
@click.option("--map", "mapping", multiple=True, metavar="PREDICTOR=COL", help=_("The column that holds a predictor."))
def predict(model: Path, output: Path, mapping: tuple[str, ...], **options: Any) -> None:
    check_keeps_input(output, options["table"])
    record = load_model(model)
    table = read_fully(options, (*record.predictors, record.response)).table
    prediction = predicting.predict(record, table, assignments(mapping))
    write_table(prediction.table, output)
    announce(prediction.notices)
    rows, noted = len(prediction.table), int(np.count_nonzero(~np.isnan(prediction.table.columns[-1].values)))
    if options["as_json"]:
        notices = [str(notice) for notice in prediction.notices]
        test = prediction.test and prediction.test.values
        print_json({"rows": rows, "noted": noted, "output": str(output), "notices": notices, "test": test})
        return
    click.echo(
        _("Rows predicted: {rows}; with a note: {noted}. Saved to {path}").format(rows=rows, noted=noted, path=output)
    )
    if prediction.test:
        click.echo(predicting.describe_scores(record, prediction.test))
