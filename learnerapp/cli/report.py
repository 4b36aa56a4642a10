"""learnerapp report"""

from pathlib import Path

import click

from learnerapp.cli.options import FILE, OutputFile, accepting
from learnerapp.cli.output import json_option, print_json
from learnerapp.common.i18n import _
from learnerapp.storage.files import load_session


@click.command(help=_("Write a report on a saved session, as HTML, PDF or Word."))
@click.argument("session", type=FILE)
@click.option("--output", required=True, type=OutputFile(".html", ".pdf", ".docx"), help=_("The file to write."))
@click.option("--model", metavar="N", help=_("The number of the model to describe. By default, the best."))
@json_option
@accepting("--seed", "--jobs")
def report(session: Path, output: Path, model: str | None, as_json: bool) -> None:
    # Listing the commands must not load Qt.
    from learnerapp.export.reports.writing import write_report

    study = load_session(session).study
    write_report(study, output, model)
    if as_json:
        print_json({"output": str(output), "notices": [str(notice) for notice in study.notices]})
    else:
        click.echo(_("Saved {path}").format(path=output))
