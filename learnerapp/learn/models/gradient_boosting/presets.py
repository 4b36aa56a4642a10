"""Gradient Boosting."""

import math
from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.ensemble.presets import FAMILY, LEARNERS, PREDICTORS, RATE, SPLIT_BYTES
from learnerapp.learn.models.inner_folds import path_folds
from learnerapp.learn.models.tree.presets import MAX_SPLITS, MIN_LEAF, sorting_cost, split_count

GRADIENT_BOOSTING = "gradient-boosting"
SYMMETRIC = "symmetric"
ROUNDS = (25, 40, 60, 90, 130, 200, 300, 450, 700, 1000, 1400, 2000, 3000)
"""Those that are chosen from."""
_DEEPEST = 8
_WHEN_SYMMETRIC = ("growth", (SYMMETRIC,))

_PARAMETERS = (
    replace(
        LEARNERS,
        default=None,
        help=N_("The rounds of boosting. Auto chooses by cross-validation within each fold’s training rows."),
        # Left unset, so that the fit chooses it.
        automatic=lambda shape: None,
        search=lambda shape: (30, 1000),
        grid=lambda shape: (30, 100, 300, 1000),
    ),
    replace(RATE, default=0.05, search=lambda shape: (0.01, 0.3), grid=lambda shape: (0.02, 0.05, 0.1)),
    replace(
        MAX_SPLITS,
        default=63,
        high=1000,
        automatic=None,
        search=lambda shape: (1, 255),
        help=N_("More follow finer detail, and overfit sooner. A symmetric tree has 1, 3, 7, 15 and so on, up to 255."),
        grid=lambda shape: (1, 7, 15, 63),
    ),
    replace(MIN_LEAF, default=1, automatic=lambda shape: max(1, min(20, shape.rows // 10))),
    Parameter(
        "growth",
        N_("Tree shape"),
        N_(
            "A symmetric tree asks the same question in every node of a level, as in CatBoost. A leaf-wise tree "
            "splits its best leaf next, as in LightGBM."
        ),
        "choice",
        SYMMETRIC,
        choices=(Choice(SYMMETRIC, N_("Symmetric")), Choice("leaf-wise", N_("Leaf-wise"))),
        in_older_files="leaf-wise",
    ),
    Parameter(
        "row_share",
        N_("Share of rows"),
        N_("Each tree learns from this share of the rows, drawn at random."),
        "number",
        None,
        low=0.01,
        high=1,
        automatic=lambda shape: round(min(max(100_000 / shape.rows, 0.2), 0.8), 2),
        only_when=_WHEN_SYMMETRIC,
        search=lambda shape: (0.4, 1),
    ),
    replace(
        PREDICTORS,
        automatic=lambda shape: min(shape.features, math.ceil(1.5 * math.sqrt(shape.features))),
        only_when=_WHEN_SYMMETRIC,
        grid=0,
    ),
    Parameter(
        "cuts",
        N_("Cuts to try"),
        N_("How many places, shifted at random, each split tries along a predictor. Fewer give a smoother model."),
        "integer",
        None,
        low=2,
        high=255,
        log=True,
        automatic=lambda shape: 8 if shape.rows < 2000 else 32 if shape.rows < 50_000 else 128,
        only_when=_WHEN_SYMMETRIC,
        search=lambda shape: (4, 64),
    ),
    Parameter(
        "leaf_penalty",
        N_("Leaf penalty"),
        N_("Pulls each node’s value toward its parent’s, most where its rows are few."),
        "number",
        None,
        low=1e-3,
        high=1e6,
        log=True,
        # A row's curvature is 1 in regression, at most 1/4 with two classes, and far less with many.
        automatic=lambda shape: {0: 20.0, 2: 10.0}.get(shape.classes, 1.0),
        only_when=_WHEN_SYMMETRIC,
        search=lambda shape: (0.1, 100),
    ),
)


def depth_of(settings: Settings) -> int:
    return min(int(settings["max_splits"] + 1).bit_length() - 1, _DEEPEST)


def _cost(shape: Shape, settings: Settings) -> Cost:
    outputs, sorting = shape.classes if shape.classes > 2 else 1, sorting_cost(shape)
    if settings["growth"] == SYMMETRIC:
        depth, sampled = depth_of(settings), settings["row_share"] * shape.rows
        # A dummy has two bins, and few of its rows are counted.
        numbers = 1 - 0.75 * shape.dummy_share
        each = numbers * (0.6 * depth * sampled + 2**depth * settings["cuts"])
        counting = min(settings["predictors"], shape.features) * each
        seconds = (counting + shape.rows * (4 + depth) * (1 + 0.4 * outputs) + 2**depth * (30 + 10 * outputs)) * PASS
        size = 2**depth * (SPLIT_BYTES + 3 * NUMBER * outputs)
    else:
        splits, bins = split_count(shape, settings), shape.features * min(255, max(64, shape.rows / 3))
        seconds = outputs * (10 * CALL + (2 * shape.rows * (shape.features + 20) + 4 * splits * bins) * PASS)
        size = outputs * splits * SPLIT_BYTES
    rounds = grown = settings["learners"]
    fits = 1
    if not rounds:
        # The middle of what real tables take, though noisy ones take several times fewer and clean ones more.
        rounds = min(ROUNDS[-1], {0: 18, 2: 5}.get(shape.classes, 10) * math.sqrt(shape.rows))
        fits += path_folds(shape.rows, shape.features, shape.classes)
        # Each fold goes on to about twice the rounds that are chosen.
        grown = rounds + 0.8 * (fits - 1) * min(ROUNDS[-1], 2 * rounds)
    return Cost(
        fits * sorting.seconds + grown * seconds,
        sorting.bytes + 2 * NUMBER * shape.rows * outputs + max(rounds, min(grown, ROUNDS[-1])) * size,
    )


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.gradient_boosting.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(
    _PARAMETERS,
    _fit,
    _cost,
    frozenset({"learners"}),
    native_categories=lambda settings: settings["growth"] == SYMMETRIC,
)

PRESETS = tuple(
    Preset(
        GRADIENT_BOOSTING,
        N_("Gradient Boosting"),
        N_("Modern boosting, which chooses its own number of rounds. Often the most accurate single model."),
        task,
        FAMILY,
        _ALGORITHM,
        in_matlab=False,
    )
    for task in BOTH_TASKS
)
