"""learnerapp report"""

from pathlib import Path

import click

from learnerapp.cli.options import FILE, OutputFile
from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.storage.files import load_session

# Listing the commands must not load Qt.
_write_report = Lazy("learnerapp.reports.writing:write_report")


@click.command(help=_("Write a report on a saved session, as HTML, PDF or Word."))
@click.argument("session", type=FILE)
@click.option("--output", required=True, type=OutputFile(".html", ".pdf", ".docx"), help=_("The file to write."))
@click.option("--model", metavar="N", help=_("The number of the model to describe. By default, the best."))
def report(session: Path, output: Path, model: str | None) -> None:
    _write_report(load_session(session).study, output, model)
    click.echo(_("Saved {path}").format(path=output))
