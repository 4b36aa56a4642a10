"""Click's own headings and usage errors, in the app's language."""

from click import core, decorators, exceptions, formatting, parser, types

from learnerapp.common.i18n import N_, _

# Those that our commands can show, marked so that the catalogue holds them.
TEXTS = (
    N_("Usage:"),
    N_("Options"),
    N_("Commands"),
    N_("default: {default}"),
    N_("required"),
    N_("Show this message and exit."),
    N_("Show the version and exit."),
    N_("Try '{command} {option}' for help."),
    N_("Aborted!"),
    N_("Missing command."),
    N_("Missing argument"),
    N_("Missing option"),
    N_("No such command {name!r}."),
    N_("No such option {name!r}."),
    N_("Did you mean {possibility}?"),
    N_("(Did you mean one of: {possibilities}?)"),
    N_("Got unexpected extra argument ({args})"),
    N_("Got unexpected extra arguments ({args})"),
    N_("Option {name!r} does not take a value."),
    N_("Option {name!r} requires an argument."),
    N_("Option {name!r} requires {nargs} arguments."),
    N_("Invalid value: {message}"),
    N_("Invalid value for {param_hint}: {message}"),
    N_("Choose from:\n\t{choices}"),
    N_("{value!r} is not {choice}."),
    N_("{value!r} is not one of {choices}."),
    N_("{value} is not in the range {range}."),
)

# Click would fill these with English words of its own, such as "file" and "integer range".
REWORDED = {
    "{name} {filename!r} is a file.": N_("{filename!r} is a file, not a folder."),
    "{name} {filename!r} is a directory.": N_("{filename!r} is a folder, not a file."),
    "{name} {filename!r} is not readable.": N_("You have no permission to read {filename!r}."),
}
BAD_NUMBER = "{value!r} is not a valid {number_type}."


class _BadNumber(str):
    def format(self, *args: object, **values: object) -> str:
        whole = str(values["number_type"]).startswith("integer")
        return (_("{value!r} is not a whole number.") if whole else _("{value!r} is not a number.")).format(**values)


def _translated(text: str) -> str:
    return _BadNumber(text) if text == BAD_NUMBER else _(REWORDED.get(text, text))


def translate_click() -> None:
    """Click asks gettext's global domain, which takes its language from the environment and not from --language."""
    for module in (core, decorators, exceptions, formatting, parser, types):
        vars(module).update(_=_translated, ngettext=lambda one, many, count: _(one if count == 1 else many))
