"""learnerapp self-test"""

import sys
from pathlib import Path

import click

from learnerapp.cli.window import check_qt_libraries
from learnerapp.common.errors import FileError
from learnerapp.common.i18n import _


@click.command("self-test", help=_("Check the installation by working the real window through the six steps."))
@click.option(
    "--screenshots", type=click.Path(file_okay=False, path_type=Path), help=_("Save a picture of each step here.")
)
def self_test(screenshots: Path | None) -> None:
    check_qt_libraries()
    from learnerapp.gui.robot import Stuck
    from learnerapp.gui.self_test import run_self_test

    try:
        if screenshots:
            screenshots.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError("no-folder", "The folder {path} does not exist.", path=str(screenshots)) from error
    try:
        run_self_test(screenshots, click.echo)
    except Stuck as failure:
        click.echo(_("The self-test failed: {cause}").format(cause=failure), err=True)
        sys.exit(1)
    click.echo(_("The self-test passed."))
