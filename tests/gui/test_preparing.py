"""The preparation options, by clicking."""

import numpy as np
import pandas as pd

from learnerapp.gui.dialogs.options import OptionsDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.widgets.remark import Remark
from tests.learn.preprocessing.tables import absorbances


def test_a_spectrum_is_offered_its_correction_which_improves_a_model(robot, begin):
    session = begin(absorbances())
    robot.pick("models", "medium-gaussian-svm")
    robot.press("train")
    robot.settle()
    plain = session.card
    robot.press("preparation")
    dialog = robot.find(OptionsDialog)
    assert "“850 nm” to “928 nm”" in dialog.remarks.texts[0]
    robot.choose(dialog.form.fields["spectra"], "SNV")
    robot.click(dialog.ok)
    robot.pick("models", "medium-gaussian-svm")
    robot.press("train")
    assert robot.panel("summary").preparation.values["spectra"] == "snv"
    assert session.card.score("rmse") < plain.score("rmse") / 2
    robot.press("tune")
    dialog = robot.find(TuneDialog)
    assert {"spectra", "spectra_window"} <= set(dialog.editors)
    robot.click(dialog.cancel)


def test_the_summary_names_the_dropped_predictors(robot, begin):
    x = np.sin(np.arange(30))
    begin(pd.DataFrame({"Celsius": x, "Fahrenheit": 32 + 1.8 * x, "y": x + np.cos(np.arange(30))}))
    robot.pick("models", "ridge")
    robot.click(robot.panel("summary").preparation.fields["drop_redundant"])
    robot.press("train")
    remarks = [remark.text() for remark in robot.panel("summary").findChildren(Remark)]
    assert "Dropped as redundant in every fold (1): Fahrenheit." in remarks


def test_another_table_is_not_and_a_log_that_cannot_be_taken_is_refused(robot, begin):
    session = begin(pd.DataFrame({"x": np.sin(np.arange(30)), "y": np.arange(30) / 7 - 1}))
    assert "spectra" not in robot.panel("summary").preparation.fields
    robot.press("preparation")
    dialog = robot.find(OptionsDialog)
    assert "spectra" not in dialog.form.fields
    robot.click(dialog.form.fields["log_response"])
    robot.click(dialog.ok)
    assert "goes down to -1" in dialog.error.text() and not session.study.defaults.log_response
    robot.click(dialog.cancel)
