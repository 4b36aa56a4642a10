"""The manual's tutorial and walk-throughs, click by click. They make its pictures, and the tests run them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from learnerapp.common.i18n import _
from learnerapp.data.samples import SAMPLES
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.dialogs.manual import Manual
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.dialogs.options import OptionsDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.gallery import Gallery
from learnerapp.gui.robot import Robot
from learnerapp.gui.steps.dialog import StepDialog


class Reader:
    """Does as a page says. Files are saved in `folder`, and `keep` is given each picture's name and subject."""

    def __init__(self, robot: Robot, folder: Path, keep: Callable[[str, QWidget], object]) -> None:
        self.robot, self._folder, self._keep = robot, folder, keep

    def picture(self, name: str, widget: QWidget | None = None) -> None:
        self.robot.settle()
        self._keep(name, widget or self.robot.window)

    def open(self, sample: str) -> NewSessionDialog:
        self.robot.click(self.robot.window.central.start_page.samples[sample])
        for manual in self.robot.window.findChildren(Manual):
            manual.close()
        dialog: NewSessionDialog = self.dialog(NewSessionDialog)
        return dialog

    def dialog(self, kind: type[Dialog]) -> Any:
        dialog = self.robot.find(kind)
        self.robot.settle()
        return dialog

    def confirm(self, dialog: Dialog) -> None:
        self.robot.settle()
        self.robot.click(dialog.ok)
        self.robot.settle()

    def press(self, command: str) -> None:
        self.robot.press(command)
        self.robot.settle()

    def select(self, preset: str) -> None:
        self.robot.select(next(c.number for c in self.robot.context.study.cards if c.recipe.preset_id == preset))

    def panel(self, id: str) -> Any:
        return self.robot.panel(id)

    def plot(self, id: str) -> Any:
        self.robot.pick("plots", id)
        return self.panel(id)

    def save(self, name: str) -> None:
        self.robot.choose_file(self._folder / name)
        self.robot.settle()

    def save_predictions(self) -> None:
        self.robot.click(self.panel("predict").predictor.save_button)
        self.save("predictions.csv")


def tutorial(reader: Reader) -> None:
    robot = reader.robot
    dialog = reader.open("iris")
    reader.picture("new-session", dialog)
    reader.confirm(dialog)
    robot.press("models")
    gallery = robot.find(Gallery)
    reader.picture("gallery", gallery)
    robot.click(gallery.items["medium-gaussian-svm"])
    reader.press("train-all")
    reader.picture("train")
    reader.press("show-confusion")
    reader.press("show-ranking")
    reader.picture("ranking")
    reader.select("medium-gaussian-svm")
    robot.press("tune")
    reader.confirm(reader.dialog(TuneDialog))
    reader.picture("search")
    reader.press("retrain")
    robot.press("predict")
    robot.find(QFileDialog).reject()
    predictor = reader.panel("predict").predictor
    robot.click(predictor.type_button)
    robot.settle()
    robot.press("predict")
    robot.choose_file(next(sample.path for sample in SAMPLES if sample.id == "iris"))
    reader.picture("predict")
    reader.save_predictions()


def contest(reader: Reader) -> None:
    robot = reader.robot
    dialog = reader.open("contest")
    robot.click(dialog.join_button)
    join = reader.dialog(StepDialog)
    invoices = join.editors["file"]
    reader.picture("join", join)
    robot.right_click(invoices.sheet.viewport(), invoices.sheet.visualRect(invoices.sheet.model().index(2, 2)).center())
    robot.choose_from_menu(_("Remove Rows with “{value}” in This Column").format(value="Void"))
    robot.settle()
    robot.click(invoices.aggregate_button)
    reader.confirm(reader.dialog(StepDialog))
    reader.confirm(join)
    robot.click(dialog.join_button)
    reader.confirm(reader.dialog(StepDialog))
    reader.picture("joined", dialog)
    reader.confirm(dialog)
    reader.press("train-all")
    reader.press("show-ranking")
    reader.press("predict")
    reader.picture("predict")
    reader.save_predictions()
    robot.press("report")
    reader.save("report.docx")


def diagnosis(reader: Reader) -> None:
    robot = reader.robot
    dialog = reader.open("diagnosis")
    robot.choose(dialog.best_by.boxes[0], _("AUC"))
    robot.enter(dialog.validation.fields["test"], "30")
    reader.confirm(dialog)
    reader.press("train-all")
    reader.select("logistic-regression")
    reader.press("show-roc")
    robot.choose(reader.panel("roc").decision.fields["goal"], _("Wanted sensitivity"))
    reader.press("test-all")
    toolstrip = robot.window.central.toolstrip
    robot.bring_to_front(toolstrip, toolstrip.widget(0))
    reader.press("show-roc")
    robot.click(reader.panel("roc").form.fields["sets"].boxes["test"])
    reader.picture("roc")
    for plot in ("calibration", "decision-curve"):
        reader.plot(plot)
    nomogram = reader.plot("nomogram")
    reader.picture("nomogram")
    nomogram.figure.add_to_report()
    robot.press("report")
    reader.save("report.docx")


def spectra(reader: Reader) -> None:
    robot = reader.robot
    reader.confirm(reader.open("spectra"))
    reader.plot("spectra")
    reader.picture("raw")
    robot.press("preparation")
    options = reader.dialog(OptionsDialog)
    robot.choose(options.form.fields["spectra"], _("SNV"))
    reader.confirm(options)
    reader.press("train-all")
    reader.select("pls")
    robot.press("tune")
    reader.confirm(reader.dialog(TuneDialog))
    reader.press("show-predicted-actual")
    reader.picture("fit")
    reader.plot("vip")
    reader.press("predict")
    reader.picture("predict")
    reader.save_predictions()


PAGES = {"tutorial": tutorial, "contest": contest, "diagnosis": diagnosis, "spectra": spectra}
