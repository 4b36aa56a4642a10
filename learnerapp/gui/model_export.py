"""Exporting the selected model, or a script that reproduces it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message
from learnerapp.export.model_formats import MODEL_FORMATS, format_of, write_model
from learnerapp.export.script import side_files, write_script
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import announce_saved, file_stem, write_file
from learnerapp.gui.model_actions import selected_card, with_chosen
from learnerapp.gui.prompts import ask_to_save, message_box
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.learn.final_model import FinalModel
from learnerapp.session.finishing import describe_chosen, retraining
from learnerapp.session.session import LiveSession
from learnerapp.study.study import Card


def export_model(context: Context) -> None:
    with_chosen(context, partial(_export_model, context))


def _export_model(context: Context, chosen: list[tuple[LiveSession, Card]]) -> None:
    several = len(context.project.sessions) > 1
    stem = file_stem(context, _("Models") if several else selected_card(context).name)
    ask_to_export(context, stem, retraining(chosen), describe_chosen(chosen) if several else "")


def ask_to_export(context: Context, stem: str, model: Callable[[Activity], FinalModel], models: str = "") -> None:
    """In any format. `models` names those of several responses."""

    def export(path: Path) -> None:
        is_own = format_of(path).printer is None

        def work(activity: Activity) -> list[Message]:
            write = Call(write_model, model(activity), path)
            # The other formats need libraries that only a worker may load.
            return write() if is_own else activity.call(Job(write, Urgency.NOW))

        def done(notices: list[Message]) -> None:
            if is_own:
                context.preferences.add_recent(path)
            announce_saved(context, path)
            if models:
                context.notify(_("Saved {path}, with {models}").format(path=path.name, models=models))
            if beside := format_of(path).beside(path):
                text = _("Saved {path}. Keep {other} in the same folder.")
                context.notify(text.format(path=path.name, other=beside[0].name))
            if notices:
                context.show(message_box(context, QMessageBox.Icon.Information, "\n\n".join(map(str, notices))))

        context.runner.start(_("Saving {name}").format(name=path.name), work, done, context.report)

    formats = {_(each.name): [each.suffix] for each in MODEL_FORMATS.values()}
    ask_to_save(
        context,
        _("Export Model"),
        stem,
        formats,
        export,
        lambda path: format_of(path).beside(path),
        lambda path: format_of(path).usable(path),
    )


def export_script(context: Context) -> None:
    study, card = context.study, selected_card(context)

    def export(path: Path) -> None:
        write_file(context, path, Call(write_script, study, card, path))

    ask_to_save(
        context, _("Generate Script"), file_stem(context, card.name), {_("Python script"): [".py"]}, export, side_files
    )
