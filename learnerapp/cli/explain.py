"""learnerapp explain"""

from pathlib import Path
from typing import Any

import click
import pandas as pd

from learnerapp.cli.options import FILE, OutputFile, accepting, assignments, saved_model_option
from learnerapp.cli.output import json_option, print_json, print_table
from learnerapp.cli.sessions import saved_session
from learnerapp.common.i18n import _
from learnerapp.data.io.frames import from_frame
from learnerapp.export.tables import write_table

_TABLES = ("coefficients", "statistics", "vif", "vip", "shapley", "lime")


@click.command(help=_("Print or save the numbers that explain a model of a saved session."))
@click.argument("session", type=FILE)
@click.argument("table", type=click.Choice(_TABLES))
@saved_model_option
@click.option("--response", metavar="COL", help=_("Of several responses, the one to explain."))
@click.option("--class", "of", metavar="NAME", help=_("The class whose score is explained."))
@click.option("--row", type=int, default=1, help=_("The number of the row that LIME explains."))
@click.option("--option", "options", metavar="ID=VALUE", multiple=True, help=_("An option of LIME."))
@click.option("--output", type=OutputFile(".csv", ".xlsx"), help=_("The file to write."))
@json_option
@accepting("--seed", "--jobs")
def explain(session: Path, table: str, output: Path | None, as_json: bool, **given: Any) -> None:
    with saved_session(session, given["response"]) as part:
        explanation = part.explain(given["model"])
        if table == "lime":
            found = explanation.lime(given["row"], given["of"], **assignments(given["options"]))
        else:
            found = explanation.shapley(given["of"]) if table == "shapley" else getattr(explanation, table)()
    frame = pd.DataFrame(found).reset_index(allow_duplicates=True)
    if output:
        write_table(from_frame(frame), output)
    if as_json:
        print_json(
            {"notices": [], **found.attrs, "columns": list(frame.columns), "rows": frame.to_numpy(object).tolist()}
        )
        return
    if not output:
        rows = (list(map(_text, row)) for row in frame.to_numpy(object))
        print_table(list(frame.columns), rows, numeric=range(found.index.nlevels, frame.shape[1]))
    for name, value in found.attrs.items():
        if name != "notices":
            click.echo(f"{name}: {value}")


def _text(cell: object) -> str:
    return "" if pd.isna(cell) else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
