"""learnerapp report"""

from pathlib import Path

import click

from learnerapp.api.inputs import one_of, require_one_response
from learnerapp.cli.options import FILE, OutputFile, accepting, saved_model_option
from learnerapp.cli.output import json_option, print_json
from learnerapp.common.i18n import _
from learnerapp.storage.files import load_session


@click.command(help=_("Write a report on a saved session, as Word, PDF or HTML."))
@click.argument("session", type=FILE)
@click.option("--output", required=True, type=OutputFile(".docx", ".pdf", ".html"), help=_("The file to write."))
@saved_model_option
@click.option("--response", metavar="COL", help=_("Of several responses, the one to report on. By default, all."))
@json_option
@accepting("--seed", "--jobs")
def report(session: Path, output: Path, model: str | None, response: str | None, as_json: bool) -> None:
    # Listing the commands must not load Qt.
    from learnerapp.export.reports.writing import write_report

    studies = everyone = load_session(session).studies
    if response is not None:
        names = [str(study.setup.response) for study in studies]
        studies = (studies[names.index(one_of("--response", response, names))],)
    elif model is not None:
        require_one_response(studies[0].setup)
    write_report([(study, model) for study in studies], output, others=everyone)
    if as_json:
        print_json(
            {
                "output": str(output),
                "notices": [*dict.fromkeys(str(notice) for study in studies for notice in study.notices)],
            }
        )
    else:
        click.echo(_("Saved {path}").format(path=output))
