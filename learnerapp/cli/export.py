"""learnerapp export"""

from pathlib import Path

import click

from learnerapp.api.inputs import announce
from learnerapp.cli.options import FILE, OutputFile, accepting
from learnerapp.cli.output import json_option, print_json
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.export.model_formats import MODEL_FORMATS, format_of, write_model
from learnerapp.storage.files import load_model


@click.command(help=_("Write a saved model as ONNX, or as a MATLAB function that needs no toolbox."))
@click.argument("model", type=FILE)
@click.option("--output", required=True, type=OutputFile(*MODEL_FORMATS), help=_("The file to write."))
@json_option
@accepting("--seed", "--jobs")
def export(model: Path, output: Path, as_json: bool) -> None:
    notices = write_model(load_model(model), output)
    files = [str(path) for path in (output, *format_of(output).beside(output))]
    announce(notices)
    if as_json:
        print_json({"output": str(output), "files": files, "notices": [str(notice) for notice in notices]})
    else:
        click.echo(_("Saved {path}").format(path=listing(files)))
