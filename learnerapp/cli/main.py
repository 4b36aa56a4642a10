"""The `learnerapp` command."""

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import LANGUAGES, _, set_language, system_language
from learnerapp.common.system_errors import cause_of

_COMMANDS = {
    "models": "learnerapp.cli.models:models",
    "inspect": "learnerapp.cli.inspect:inspect",
    "tidy": "learnerapp.cli.tidy:tidy",
    "describe": "learnerapp.cli.describe:describe",
    "train": "learnerapp.cli.train:train",
    "tune": "learnerapp.cli.tune:tune",
    "rank": "learnerapp.cli.rank:rank",
    "predict": "learnerapp.cli.predict:predict",
    "optimize": "learnerapp.cli.optimize:optimize",
    "export": "learnerapp.cli.export:export",
    "cluster": "learnerapp.cli.cluster:cluster",
    "explain": "learnerapp.cli.explain:explain",
    "figure": "learnerapp.cli.figure:figure",
    "report": "learnerapp.cli.report:report",
    "self-test": "learnerapp.cli.self_test:self_test",
}
_BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    language = _take_language(arguments)
    set_language(language or system_language())
    for stream in (sys.stdout, sys.stderr):
        # A console with a narrow code page must not turn a Chinese name into a traceback.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        if _opens_window(arguments):
            from learnerapp.cli.window import open_window

            open_window(Path(arguments[0]) if arguments else None, language)
        else:
            from learnerapp.cli.group import run_command

            run_command(_COMMANDS, arguments)
    except LearnerError as error:
        _fail(str(error))
    except OSError as error:
        # Files are written by replacing(), which has its own message.
        if error.filename or error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        # Python would try again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        _fail(_("The output cannot be written: {cause}.").format(cause=cause_of(error)))


def _fail(text: str) -> NoReturn:
    with suppress(OSError):
        print(_("Error: {message}").format(message=text), file=sys.stderr)
    sys.exit(_BAD_INPUT)


def _opens_window(arguments: list[str]) -> bool:
    if len(arguments) != 1:
        return not arguments
    return (
        arguments[0] not in _COMMANDS
        and not arguments[0].startswith("-")
        and ("." in arguments[0] or os.sep in arguments[0])
    )


def _take_language(arguments: list[str]) -> str | None:
    """It may stand anywhere, and is needed before the commands' help is built."""
    for index, argument in enumerate(arguments):
        for language in LANGUAGES:
            for spelling in (["--language", language], [f"--language={language}"]):
                if argument.startswith("--language") and arguments[index : index + len(spelling)] == spelling:
                    del arguments[index : index + len(spelling)]
                    return language
    return None
