"""Exporting the selected model, a report or a script."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from learnerapp.common.i18n import _
from learnerapp.common.suffixes import MODEL_SUFFIX
from learnerapp.export.script import side_files, write_script
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import announce_saved, file_stem, write_file
from learnerapp.gui.model_actions import selected_card, with_chosen
from learnerapp.gui.prompts import ask_to_save, message_box
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call
from learnerapp.learn.final_model import FinalModel, privacy_notices
from learnerapp.session.finishing import describe_chosen, retraining
from learnerapp.session.session import LiveSession
from learnerapp.storage.files import save_model
from learnerapp.study.study import Card


def export_model(context: Context) -> None:
    with_chosen(context, partial(_export_model, context))


def _export_model(context: Context, chosen: list[tuple[LiveSession, Card]]) -> None:
    several, retrain = len(context.project.sessions) > 1, retraining(chosen)

    def export(path: Path) -> None:
        def work(activity: Activity) -> FinalModel:
            model = retrain(activity)
            save_model(model, path)
            return model

        def done(model: FinalModel) -> None:
            context.preferences.add_recent(path)
            announce_saved(context, path)
            if several:
                context.notify(_("Saved {path}, with {models}").format(path=path.name, models=describe_chosen(chosen)))
            for notice in privacy_notices(model):
                context.show(message_box(context, QMessageBox.Icon.Information, str(notice)))

        context.runner.start(_("Saving {name}").format(name=path.name), work, done, context.report)

    stem = file_stem(context, _("Models") if several else selected_card(context).name)
    ask_to_save(context, _("Export Model"), stem, {_("Models"): [MODEL_SUFFIX]}, export)


def export_script(context: Context) -> None:
    study, card = context.study, selected_card(context)

    def export(path: Path) -> None:
        write_file(context, path, Call(write_script, study, card, path))

    ask_to_save(
        context, _("Generate Script"), file_stem(context, card.name), {_("Python script"): [".py"]}, export, side_files
    )
