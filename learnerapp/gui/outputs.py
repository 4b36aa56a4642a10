"""Exporting the selected model, a report or a script."""

from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from learnerapp.common.i18n import _
from learnerapp.common.suffixes import MODEL_SUFFIX
from learnerapp.export.script import side_files, write_script
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import announce_saved, file_stem, write_file
from learnerapp.gui.model_actions import selected_card
from learnerapp.gui.prompts import ask_to_save, message_box
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call
from learnerapp.learn.final_model import FinalModel, privacy_notices
from learnerapp.session.finishing import chosen_cards, retraining
from learnerapp.storage.files import save_model


def export_model(context: Context) -> None:
    card = selected_card(context)
    retrain = retraining(chosen_cards(context.project.sessions))

    def export(path: Path) -> None:
        def work(activity: Activity) -> FinalModel:
            model = retrain(activity)
            save_model(model, path)
            return model

        def done(model: FinalModel) -> None:
            context.preferences.add_recent(path)
            announce_saved(context, path)
            for notice in privacy_notices(model):
                context.show(message_box(context, QMessageBox.Icon.Information, str(notice)))

        context.runner.start(_("Saving {name}").format(name=path.name), work, done, context.report)

    ask_to_save(context, _("Export Model"), file_stem(context, card.name), {_("Models"): [MODEL_SUFFIX]}, export)


def export_script(context: Context) -> None:
    study, card = context.study, selected_card(context)

    def export(path: Path) -> None:
        write_file(context, path, Call(write_script, study, card, path))

    ask_to_save(
        context, _("Generate Script"), file_stem(context, card.name), {_("Python script"): [".py"]}, export, side_files
    )
