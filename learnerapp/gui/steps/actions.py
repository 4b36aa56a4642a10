"""The commands of the toolstrip's Data tab."""

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.steps import files
from learnerapp.gui.steps.session_steps import session_steps


def load_steps(context: Context) -> None:
    context.open_panel("data")
    files.load_steps(session_steps(context))


def save_steps(context: Context) -> None:
    files.save_steps(session_steps(context))


def save_clean_table(context: Context) -> None:
    save_table(context, context.study.table, file_stem(context, _("clean")), clean=True)
