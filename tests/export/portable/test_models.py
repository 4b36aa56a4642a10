"""Every preset and every preparation predicts in ONNX Runtime and in Octave as it does in the app."""

import re
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from learnerapp.common.tasks import Task
from learnerapp.export import portable
from learnerapp.export.portable.fitted import scores
from learnerapp.export.portable.preparation import applied
from learnerapp.learn.blending.calibration import Calibration
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.kernels.kernel_functions import Kernel
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.models.blends import BLEND
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.models.neighbors.model import Distance
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.base import Transform
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.storage import files  # noqa: F401 - it imports every kind of record
from tests.export.fitted import PREDICTORS, study_of, trial_plots
from tests.export.portable.running import (
    Case,
    check_in_octave,
    check_in_onnx,
    final_model,
    finished,
    model_of,
    needs_octave,
)

ALL = (*PREDICTORS, "Plot", "Dose")
COSTS = np.array([[0, 1, 1], [9, 0, 2], [1, 4, 0.0]])
CHANNELS = [f"{850 + 2 * step + step // 9} nm" for step in range(24)]


def plots(rows, seed):
    frame = trial_plots(rows, seed)
    frame.loc[1::6, "温度 (°C)"] = np.nan
    frame["Plot"] = [f"P{number}" for number in np.random.default_rng(seed).integers(14, size=rows)]
    frame["Yield"] += 9 * frame["Plot"].isin(["P1", "P4", "P5", "P12"])
    frame["Rain"] = np.random.default_rng(seed).lognormal(0, 1.5, rows)
    return frame.assign(Code=np.where(frame["Sick"] == "yes", 1, 0), Dose=frame["Dose"].astype(object))


def new_plots():
    frame = plots(40, 1)[[*ALL, "Rain"]]
    frame.loc[0, ["Site", "Plot", "Dose"]] = "never seen", "P99", "x"
    frame.loc[2, ["Site", "Plot", "Dose"]] = "NORTH", "p4", "7"
    frame.loc[4, ["Site", "Plot", "Dose"]] = "N/A", "NA", "TRUE"
    frame.loc[[6, 8, 9, 10, 11], "Mass"] = -999, 99999, np.inf, 1e300, 900
    frame.loc[12] = None
    return frame


def spectra(rows, seed):
    random = np.random.default_rng(seed)
    fat, place = random.uniform(size=rows), np.linspace(0, 1, len(CHANNELS))
    curves = random.uniform(1, 2, (rows, 1)) * (1 + place + np.outer(fat, np.exp(-30 * (place - 0.5) ** 2)))
    frame = pd.DataFrame(curves + random.normal(0, 0.003, curves.shape), columns=CHANNELS)
    frame = frame.mask(random.random(frame.shape) < 0.1 * seed)
    frame.iloc[1, :7] = frame.iloc[2, 3:] = frame.iloc[3] = np.nan
    return pd.concat([pd.DataFrame({"Age": random.normal(size=rows)}), frame], axis=1).assign(pH=fat**2, Fat=fat)


@cache
def study(response, predictors=ALL):
    if response == "Fat":
        return study_of(spectra(50, 0), response, ["Age", *CHANNELS, "pH"])
    return study_of(plots(90, 0), response, predictors)


def plain(response, preset, predictors=ALL, **settings):
    parameters = {each.id: each for each in study(response).defaults.for_preset(preset).parameters}
    # Fewer learners take the same paths.
    settings |= {"learners": 8} if "learners" in parameters else {}
    rows = spectra(12, 1) if response == "Fat" else new_plots()
    # The app takes the cosines of random features in single precision.
    tolerance = 1e-4 if "kernel" in preset and "bayes" not in preset else 1e-7
    return Case(model_of(study(response, predictors), preset, **settings), rows, tolerance)


def without_a_class(preset):
    own, card = finished(study("Grade"), preset)
    fitted = fit_pipeline(own.problem, card.recipe, np.flatnonzero(own.dataset.y != 1))
    return Case(final_model([(own, replace(card, final=fitted))]), new_plots())


def without_labels():
    frame = plots(30, 0).assign(Site=None)
    frame.loc[0, ["Site", "Yield"]] = "North", np.nan
    return Case(model_of(study_of(frame, "Yield"), "ridge"), new_plots())


def blend():
    own, card = finished(study("Yield"), "baseline")
    members = (
        own.defaults.for_preset("ridge").with_settings({"log_response": True, "fill": "knn"}),
        own.defaults.for_preset("medium-gaussian-svm").with_settings({"select": "ftest", "top": 2}),
        replace(own.defaults.for_preset("fine-tree"), predictors=("Site", "Plot")),
    )
    fitted = fit_pipeline(own.problem, replace(own.defaults.for_preset(BLEND), members=members), own.problem.split.rows)
    assert len(fitted.fitted.members) > 1
    return Case(final_model([(own, replace(card, final=fitted))]), new_plots())


def several(*responses):
    chosen = [finished(study(name, ALL[place:]), "fine-tree") for place, name in enumerate(responses)]
    return Case(final_model(chosen), new_plots())


def case(*arguments, **settings):
    name = " ".join([*map(str, arguments), *(f"{key}={np.ravel(value)[0]}" for key, value in settings.items())])
    return name, lambda: plain(*arguments, **settings)


CASES = dict(
    [
        *(case("Yield", preset.id) for preset in presets(Task.REGRESSION)),
        *(case("Grade", preset.id) for preset in presets(Task.CLASSIFICATION)),
        *(case("Sick", id) for id in ("linear-svm", "cubic-svm", "boosted-trees", "gradient-boosting")),
        *(case("Grade", "weighted-knn", distance=each.value) for each in Distance),
        *(case("Yield", "narrow-neural-network", activation=each) for each in ("tanh", "sigmoid")),
        case("Yield", "matern-52-gpr", kernel="matern-32"),
        case("Code", "logistic-regression", threshold=0.15),
        case("Sick", "linear-svm", threshold=-0.9),
        case("Grade", "linear-discriminant", costs=COSTS),
        case("Grade", "linear-svm", costs=COSTS),
        case("Grade", "kernel-naive-bayes", ("Site",)),
        case("Yield", "fine-tree", ("Mass",)),
        ("a category without labels", without_labels),
        case("Yield", "ridge", log_response=True, select="ftest", top=3),
        case("Grade", "gradient-boosting", growth="leaf-wise"),
        case("Yield", "ridge", transform="clip"),
        case("Yield", "ridge", ("Mass", "Rain"), transform="log"),
        case("Yield", "ridge", transform="power", pca="count"),
        case("Yield", "ridge", transform="quantile", scaling="range", mark_gaps=False),
        case("Yield", "ridge", binning="count", fill="knn"),
        case("Yield", "ridge", fill="knn", fill_neighbors=1),
        *(case("Fat", "ridge", spectra=each) for each in ("msc", "snv-derivative1", "derivative2")),
        case("Fat", "ridge", spectra="snv", select="ftest", top=5),
        case("Yield", "auto"),
        case("Grade", "auto"),
        case("Sick", "auto", threshold=0.3, effort="quick"),
        case("Grade", "cubic-svm", calibrate=True, costs=COSTS),
        ("a blend of different preparations", blend),
        ("probabilities without a class", lambda: without_a_class("linear-discriminant")),
        ("margins without a class", lambda: without_a_class("linear-svm")),
        ("labels and numbers", lambda: several("Grade", "Yield", "Code")),
        ("numbers alone", lambda: several("Yield", "Code")),
    ]
)


@cache
def cases():
    return {name: build() for name, build in CASES.items()}


def test_in_onnx_runtime(subtests, tmp_path):
    check_in_onnx(cases(), subtests, tmp_path)


@needs_octave
def test_in_octave(subtests, tmp_path):
    check_in_octave(cases(), subtests, tmp_path)


def kinds_of(base):
    found = {kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))}
    return {kind for kind in found if kind.__module__.startswith("learnerapp") and not kind.__abstractmethods__}


@pytest.mark.parametrize(("base", "describe"), [(Fitted, scores), (Transform, applied)])
def test_every_kind_has_a_description_of_its_own(base, describe):
    """To refuse a kind instead, register a function that raises refusal() with its name."""
    assert len(kinds_of(base)) > 5 and kinds_of(base) - describe.registry.keys() == set()


def test_no_field_that_scoring_uses_is_overlooked():
    """A new field must be read by its kind's description, or else be listed here."""
    source = "".join(path.read_text("utf-8") for path in Path(portable.__file__).parent.glob("*.py"))
    kinds = {
        *kinds_of(Fitted),
        *kinds_of(Transform),
        Pipeline,
        Preparation,
        Encoding,
        Kernel,
        Decision,
        Mixing,
        Calibration,
    }
    unread = {field.name for kind in kinds for field in fields(kind)} - set(re.findall(r"\.(\w+)", source))
    assert unread <= {
        *("notices", "chosen_lambda", "chosen_rounds", "noise", "hyperparameters", "ignores_predictors", "rows"),
        *("beta", "derivative", "rule"),
    }
