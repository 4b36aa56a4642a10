"""The plots of linear models and of spectra, and LIME, through the real window."""

import numpy as np
import pandas as pd
import pytest

from learnerapp.gui.gallery import plot_sections
from learnerapp.session import cards
from tests.gui.test_reading_models import trained
from tests.learn.preprocessing.tables import absorbances


def offered(robot):
    return {entry.id for _title, entries in plot_sections(robot.context) for entry in entries}


def test_a_linear_model_leads_to_its_forest_plot_and_lime_follows_its_options(robot, begin):
    x = np.random.default_rng(0).normal(size=(60, 3))
    begin(pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x @ [2, -1, 0.5]}), test_share=0.2)
    trained(robot, "linear")
    assert {"forest", "nomogram", "qq"} <= offered(robot) and not {"spectra", "spectral-coefficients"} & offered(robot)
    robot.pick("plots", "equation")
    panel = robot.panel("equation")
    assert "Adjusted R²" in panel.statistics.model.table.columns[0].levels
    assert panel.inflation.model.table.names == ("Predictor", "VIF")
    robot.click(next(button for kind, button in panel.plot_buttons.items() if kind.id == "forest"))
    assert robot.panel("forest").figure.chart.y.categories == ("a", "b")
    robot.press("retrain")
    chart = robot.panel("forest").figure.chart
    assert chart.marks[2].x == pytest.approx(np.linalg.lstsq(np.c_[x[:, :2], np.ones(60)], x @ [2, -1, 0.5])[0][:2])
    assert "test rows included" in chart.footnote
    robot.press("show-lime")
    lime = robot.panel("lime")
    assert lime.figure.chart.y.categories == ("a", "b")
    robot.enter(lime.options.fields["important"], "1")
    assert robot.panel("lime").figure.chart.y.categories == ("a",)


def test_the_spectra_and_their_ranking_follow_the_sessions_correction(robot, begin):
    session = begin(absorbances(channels=20))
    robot.pick("plots", "spectra")
    assert robot.panel("spectra").figure.chart.y.label == "Signal"
    cards.set_options_of_each([session], {"spectra": "snv"})
    assert robot.panel("spectra").figure.chart.y.label == "Signal after SNV"
    robot.press("show-ranking")
    corrected = robot.panel("ranking").figure.chart
    cards.set_options_of_each([session], {"spectra": "none"})
    raw = robot.panel("ranking").figure.chart
    assert "SNV" in corrected.subtitle and "SNV" not in raw.subtitle
    assert corrected.x.label == "Wavelength (nm)" and not np.allclose(corrected.marks[0].y, raw.marks[0].y)
