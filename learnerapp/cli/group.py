"""The commands as one click group."""

import logging
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pkgutil import resolve_name

import click

from learnerapp.cli.click_texts import translate_click
from learnerapp.cli.signals import ending_gently
from learnerapp.common.files import guarding_inputs
from learnerapp.common.i18n import LANGUAGES, _
from learnerapp.common.interpreter import tune_for_command
from learnerapp.common.limits import check_address_space, lacks_memory, out_of_memory
from learnerapp.common.version import VERSION
from learnerapp.jobs.pool import starting_workers_early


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
        with guarding_inputs(), ending_gently(), _head_start(arguments):
            click.version_option(VERSION, prog_name="learnerapp")(group)(arguments, prog_name="learnerapp")
    except Exception as error:
        if lacks_memory(error):
            raise out_of_memory() from error
        raise


def _head_start(arguments: list[str]) -> AbstractContextManager[None]:
    """A worker takes as long to import its libraries as a command does, so they do it side by side."""
    trains = len(arguments) > 1 and arguments[0] in ("train", "tune")
    usual_pool = {"--jobs", "--cluster", "--help", "-h"}.isdisjoint(each.partition("=")[0] for each in arguments)
    if trains and usual_pool and "pandas" not in sys.modules:
        return starting_workers_early("learnerapp.learn.warm_up:load_libraries")
    return nullcontext()
