"""learnerapp tidy"""

from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import announce
from learnerapp.cli.options import TABLE_OUTPUT, accepting, read, table_options
from learnerapp.cli.output import print_json
from learnerapp.common.i18n import _
from learnerapp.export.tables import write_table


@click.command(help=_("Save a table in standard form, after any steps."))
@table_options
@accepting("--seed", "--jobs")
@click.option("--output", required=True, type=TABLE_OUTPUT, help=_("The file to write."))
def tidy(output: Path, **options: Any) -> None:
    result = read(options).tidied()
    table = result.table
    write_table(table, output, clean=True)
    announce(result.notices)
    if options["as_json"]:
        notices = [str(notice) for notice in result.notices]
        print_json({"rows": len(table), "columns": table.names, "output": str(output), "notices": notices})
    else:
        text = _("Rows: {rows}; columns: {columns}. Saved to {path}")
        click.echo(text.format(rows=len(table), columns=len(table.columns), path=output))
