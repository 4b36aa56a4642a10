"""Every ranking method as a record, and the one way to run them. Light: the methods load when first called."""

from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import without_noise
from learnerapp.learn.ranking import effort
from learnerapp.learn.ranking.base import Ranker, Ranking
from learnerapp.learn.ranking.columns import tamed, varying, with_blank_levels

if TYPE_CHECKING:
    from learnerapp.learn.ranking import by_models, mrmr, nca, relieff, univariate
else:
    by_models = Lazy("learnerapp.learn.ranking.by_models")
    mrmr = Lazy("learnerapp.learn.ranking.mrmr")
    nca = Lazy("learnerapp.learn.ranking.nca")
    relieff = Lazy("learnerapp.learn.ranking.relieff")
    univariate = Lazy("learnerapp.learn.ranking.univariate")

DEFAULT_METHOD = "relieff"

_NEIGHBORS = Parameter(
    "neighbors",
    N_("Number of neighbors"),
    N_("How many of the nearest rows each row is compared with. More gives steadier scores."),
    "integer",
    10,
    low=1,
    high=1000,
)
_TUNE = Parameter(
    "tune",
    N_("Tune lambda"),
    N_("Choose lambda by 5-fold cross-validation. This takes about 30 times as long."),
    "switch",
    False,
)
_LAMBDA = Parameter(
    "lambda",
    N_("Regularization strength (lambda)"),
    N_("Larger values push more scores to zero. Auto is 1 divided by the number of rows."),
    "number",
    None,
    low=0,
    high=1e6,
    automatic=lambda shape: 1 / shape.rows,
    only_when=("tune", (False,)),
)
_STANDARDIZE = Parameter(
    "standardize",
    N_("Standardize data"),
    N_("Put all columns on one scale, so that the scores do not depend on their units."),
    "switch",
    True,
)
_AS_MATLAB = Parameter(
    "as_matlab",
    N_("Exactly as MATLAB"),
    N_("Skip the second look for symmetric effects, such as a U shape, and the check for chance picks."),
    "switch",
    False,
)
_TREES = Parameter(
    "trees", N_("Number of trees"), N_("More trees give steadier scores."), "integer", 100, low=1, high=10_000
)
_PENALTY = replace(
    _LAMBDA,
    help=N_("Larger values push more scores to zero. Auto chooses by cross-validation."),
    low=1e-9,
    automatic=lambda shape: None,
    only_when=None,
)

RANKERS = (
    Ranker(
        "mrmr",
        N_("MRMR"),
        N_("Prefers predictors that say much about the response and repeat each other little."),
        BOTH_TASKS,
        (_AS_MATLAB,),
        mrmr.rank,
        effort.mrmr_seconds,
        mrmr.rank_first,
    ),
    Ranker(
        "relieff",
        N_("ReliefF"),
        N_("Prefers predictors that tell neighboring rows apart. Finds predictors that only work together."),
        BOTH_TASKS,
        (_NEIGHBORS,),
        relieff.rank,
        effort.relieff_seconds,
    ),
    Ranker(
        "nca",
        N_("NCA"),
        N_("Learns a weight for each predictor so that near rows predict each other. Useless ones get about zero."),
        BOTH_TASKS,
        (_TUNE, _LAMBDA, _STANDARDIZE),
        nca.rank,
        effort.nca_seconds,
    ),
    Ranker(
        "chi2",
        N_("Chi-square"),
        N_("Tests each predictor on its own for any link with the class."),
        (Task.CLASSIFICATION,),
        (),
        univariate.chi_square,
        effort.univariate_seconds,
        statistic="χ²",
    ),
    Ranker(
        "ftest",
        N_("F-test"),
        N_("Tests each predictor on its own for a change in the mean response across its range."),
        (Task.REGRESSION,),
        (),
        univariate.f_test,
        effort.univariate_seconds,
        statistic="F",
    ),
    Ranker(
        "anova",
        N_("ANOVA"),
        N_("Tests whether each predictor's mean differs between the classes."),
        (Task.CLASSIFICATION,),
        (),
        univariate.anova,
        effort.univariate_seconds,
        statistic="F",
    ),
    Ranker(
        "kruskal",
        N_("Kruskal-Wallis"),
        N_("Like ANOVA, but on ranks, so that outliers and skewed values do not mislead it."),
        (Task.CLASSIFICATION,),
        (),
        univariate.kruskal_wallis,
        effort.univariate_seconds,
        statistic="H",
    ),
    Ranker(
        "forest",
        N_("Random Forest"),
        N_("Measures how much worse a forest predicts unseen rows when a predictor is shuffled."),
        BOTH_TASKS,
        (_TREES,),
        by_models.forest,
        effort.forest_seconds,
    ),
    Ranker(
        "lasso",
        N_("Lasso"),
        N_("Fits a linear model that drops the least useful predictors, and scores the rest by their coefficients."),
        BOTH_TASKS,
        (_PENALTY,),
        by_models.lasso,
        effort.lasso_seconds,
        library="sklearn",
    ),
)


def rankers(task: Task) -> tuple[Ranker, ...]:
    return tuple(ranker for ranker in RANKERS if task in ranker.tasks)


def find_ranker(task: Task, id: str) -> Ranker:
    known = {ranker.id: ranker for ranker in rankers(task)}
    found = known.get(id.strip().lower())
    if found is None:
        raise InputError(
            "unknown-ranker",
            "There is no ranking method named “{name}” for this task. Choose from: {choices}.",
            name=id,
            choices=listing(known, len(known)),
        )
    return found


def rank(
    dataset: Dataset,
    method: str,
    settings: Settings = MappingProxyType({}),
    seed: int = 0,
    progress: Progress = no_progress,
    depth: int | None = None,
) -> Ranking:
    """Score and order every predictor. Constant ones score 0 and come last; ties keep the order of the columns.

    With a `depth`, only that many of the best are sure to be scored and in order.
    """
    ranker = find_ranker(dataset.task, method)
    settings = complete(ranker.parameters, settings)
    dataset = with_blank_levels(dataset)
    varies = varying(dataset.x)
    scores, order = np.zeros(len(varies)), np.flatnonzero(varies)
    tests = np.full((len(varies), 3), np.nan) if ranker.statistic else None
    notices: tuple[Message, ...] = ()
    if not varying(dataset.y[:, None])[0]:
        notices = (message("ranking-constant", "The response does not vary in these rows, so every score is 0."),)
    elif len(order):
        if not varies.all():
            dataset = replace(dataset, predictors=tuple(dataset.predictors[j] for j in order), x=dataset.x[:, order])
        dataset, notices = tamed(dataset)
        if depth and ranker.rank_first:
            ranking = ranker.rank_first(dataset, settings, depth, progress)
        else:
            ranking = ranker.rank(dataset, settings, seed, progress)
        scores[order] = ranking.scores
        if tests is not None:
            tests[order] = ranking.tests
        order, notices = order[ranking.order], (*notices, *ranking.notices)
    progress(1.0)
    scores = without_noise(scores, np.abs(scores[np.isfinite(scores)]).max(initial=0))
    return Ranking(ranker.id, settings, scores, np.concatenate([order, np.flatnonzero(~varies)]), notices, tests)
