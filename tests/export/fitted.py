"""A small awkward table, and models fitted on it in this process."""

from dataclasses import replace

import numpy as np
import pandas as pd

from learnerapp.common.tasks import Task
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Setup
from learnerapp.export.equations import describe_model
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.study.new import new_study
from learnerapp.study.study import Card

SITES = ["North", 'say "hi"\nnow', "西 & 50%"]
PREDICTORS = ("Mass", "温度 (°C)", "Sown", "Site")


def trial_plots(rows=150, seed=0, gaps=True):
    random = np.random.default_rng(seed)
    mass, heat, site = random.normal(500, 40, rows).round(1), random.normal(20, 3, rows), random.integers(3, size=rows)
    days = random.integers(300, size=rows)
    signal = (mass - 500) / 40 - (heat - 20) / 4 + 0.8 * (site == 1) + days / 300
    frame = pd.DataFrame(
        {
            "Mass": mass,
            "温度 (°C)": heat,
            "Sown": pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D"),
            "Site": np.array(SITES)[site],
            "Plot": [f"P{number}" for number in random.geometric(0.08, rows)],
            "Dose": pd.Categorical(random.choice(["0", "007", "true"], rows)),
            "Yield": 30 + 5 * signal + (mass - 500) * (heat - 20) / 60 + random.normal(0, 2, rows),
            "Sick": np.where(signal + random.logistic(0, 1, rows) > 1, "yes", "no"),
            "Grade": np.array(["A", "B's", "丙"])[np.digitize(signal + random.logistic(0, 1, rows), [0, 1.6])],
        }
    )
    if gaps:
        frame.loc[3::17, "Mass"] = frame.loc[5::19, "Site"] = frame.loc[7::23, "Sown"] = None
    return frame


def study_of(frame, response, predictors=PREDICTORS, **setup):
    task = Task.REGRESSION if frame[response].dtype.kind == "f" else Task.CLASSIFICATION
    return new_study(from_frame(frame), Setup(response, task, tuple(predictors), **setup))


def fitted_card(study, preset, costs=None, threshold=None, **settings):
    recipe = replace(study.defaults.for_preset(preset).with_settings(settings), costs=costs)
    return Card("2", recipe, threshold=threshold, fitted=fit_pipeline(study.problem, recipe, study.problem.split.rows))


def described(study, card):
    return describe_model(study.problem, card.recipe, card.fitted, study.decision(card))
