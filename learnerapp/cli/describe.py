"""learnerapp describe"""

from pathlib import Path
from typing import Any

import click

from learnerapp.api.sets import description_of
from learnerapp.cli.options import OutputFile, session_options
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.results import study_json
from learnerapp.cli.sessions import open_session
from learnerapp.common.i18n import _
from learnerapp.explore.description import SUMMARY, ColumnSummary
from learnerapp.export.tables import write_table

_CELLS = {"mean": ("mean", "sd"), "median": ("median", "q1", "q3")}


@click.command(help=_("Describe the data by class or by set, with the usual tests."))
@session_options
@click.option("--by", metavar="class|set|none|COL", help=_("The groups to compare."))
@click.option(
    "--summary", type=click.Choice([choice.id for choice in SUMMARY.choices]), default="auto", help=_(SUMMARY.help)
)
@click.option("--output", type=OutputFile(".csv", ".xlsx"), help=_("The file to write."))
def describe(by: str | None, summary: str, output: Path | None, **options: Any) -> None:
    with open_session(options) as session:
        found = description_of(session.study, by, summary)
        table = found.table
        if output:
            write_table(table, output)
        if options["as_json"]:
            groups = [{"name": name, "rows": size} for name, size in zip(found.groups, found.sizes, strict=True)]
            print_json(study_json(session.study) | {"groups": groups, "columns": list(map(_as_json, found.summaries))})
        else:
            rows = ([column.text(row) for column in table.columns] for row in range(len(table)))
            print_table(table.names, rows, numeric=range(1, len(table.columns)))
            click.echo(found.note)


def _as_json(summary: ColumnSummary) -> dict[str, Any]:
    def numbers(cells: list[float]) -> dict[str, Any]:
        if summary.form == "counts":
            return {"counts": dict(zip(summary.column.levels, map(int, cells), strict=True))}
        return dict(zip(_CELLS[summary.form], cells, strict=True))

    overall, *groups = (
        numbers(cells) | {"missing": gaps}
        for cells, gaps in zip(summary.cells.tolist(), summary.gaps.tolist(), strict=True)
    )
    test = summary.comparison and vars(summary.comparison)
    return {"name": summary.column.name, "overall": overall, "groups": groups, "test": test, "smd": summary.differences}
