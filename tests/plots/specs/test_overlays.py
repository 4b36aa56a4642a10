"""Curves of the models and sets that are chosen."""

from dataclasses import replace

import numpy as np
import pytest

from learnerapp.common.errors import InputError
from learnerapp.learn.recipe import default_recipe
from learnerapp.plots.specs.marks import Line, Points
from tests.plots.specs.studies import build, make_study, marks_of

STUDY = make_study(2, rows=200)


def drawn(chart):
    return {line.name: line for line in marks_of(chart, Line)}


@pytest.mark.parametrize("id", ["roc", "precision-recall", "calibration", "decision-curve"])
def test_each_chosen_model_and_set_has_the_curve_that_it_has_alone(id):
    lines = drawn(build(id, STUDY, overlay=True, models="2.1\n2.3\n9", sets="test"))
    assert sum("·" in name and "Treat" not in name for name in lines) == 4
    for at in (0, 2):
        for on_test, rows in enumerate(("Validation", "Test")):
            alone = marks_of(build(id, STUDY, bool(on_test), card=at), Line)[0]
            together = lines[f"{STUDY.cards[at].title} · {rows}"]
            assert np.array_equal(together.y[: len(alone.y)], alone.y)


def test_starred_models_come_first_and_an_untested_one_is_named():
    first, second, third = STUDY.cards
    study = replace(STUDY, cards=(first, replace(second, starred=True), replace(third, starred=True, tests={})))
    chart = build("roc", study, overlay=True, sets="test")
    assert [name[:3] for name in drawn(chart)] == ["2.2", "2.2", "2.3"]
    assert "2.3" in chart.advice
    with pytest.raises(InputError, match="Tick at least one"):
        build("roc", study, overlay=True, models="")


def test_the_calibration_curve_states_the_models_own_scores():
    chart, values = build("calibration", STUDY), STUDY.cards[0].result.validation.values
    assert drawn(chart)["Slope"].note.startswith(f"{values['calibration_slope']:.2f} (")
    assert drawn(chart)["Log loss"].note.startswith(f"{values['log_loss']:.3f} (")
    assert len(marks_of(chart, Points)[0].x) == 10


@pytest.mark.parametrize("id", ["calibration", "decision-curve"])
def test_scores_that_are_not_probabilities_get_no_curve(id):
    svm = replace(STUDY.cards[0], recipe=default_recipe(STUDY.task, "linear-svm"))
    study = replace(STUDY, cards=(svm, *STUDY.cards[1:]))
    with pytest.raises(InputError, match="not probabilities"):
        build(id, study)
    assert svm.title not in drawn(build(id, study, overlay=True))
