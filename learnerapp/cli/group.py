"""The commands as one click group."""

import logging
from collections.abc import Mapping
from pkgutil import resolve_name

import click

from learnerapp.cli.click_texts import translate_click
from learnerapp.cli.signals import ending_gently
from learnerapp.common.files import guarding_inputs
from learnerapp.common.i18n import LANGUAGES, _
from learnerapp.common.interpreter import tune_for_command
from learnerapp.common.limits import check_address_space, lacks_memory, out_of_memory
from learnerapp.common.version import VERSION


def run_command(commands: Mapping[str, str], arguments: list[str]) -> None:
    """`commands` names each one's code. It is imported when it is run, after the language has been set."""

    class Commands(click.Group):
        def list_commands(self, ctx: click.Context) -> list[str]:
            return list(commands)

        def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
            return resolve_name(commands[cmd_name]) if cmd_name in commands else None

    tune_for_command()
    check_address_space()
    translate_click()
    logging.basicConfig(format="%(message)s")
    group = Commands(
        help=_(
            "Train, compare and tune models. Run it with no command, or with a table or session file, for the window."
        ),
        context_settings={"help_option_names": ["-h", "--help"]},
        params=[
            click.Option(["--language"], type=click.Choice(list(LANGUAGES)), help=_("For any command, and the window."))
        ],
    )
    try:
        with guarding_inputs(), ending_gently():
            click.version_option(VERSION, prog_name="learnerapp")(group)(arguments, prog_name="learnerapp")
    except Exception as error:
        if lacks_memory(error):
            raise out_of_memory() from error
        raise
