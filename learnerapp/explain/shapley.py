"""Shapley values: each predictor's share in how far a prediction lies from the average one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import sample_rows
from learnerapp.explain.corrected import after_correction, corrected_dataset, corrected_rows
from learnerapp.explain.perturbation import EncodedModel, affordable_rows, influence, within
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.log_response import LogResponse

MOST_PLAYERS = 30
"""Beyond this many, the least influential predictors share one value."""
_FEW_PLAYERS = 8
_COALITIONS = 2**_FEW_PLAYERS
_FEWEST_ROWS, _MOST_ROWS = 30, 200
_FEWEST_REFERENCES, _USUAL_REFERENCES, _MOST_REFERENCES = 10, 40, 100
_FEWEST_PAIRS, _MOST_PAIRS = 16, 1_000
_MOST_FITS = 1_000
"""shap solves one least-squares problem for each row and class."""
_CANDIDATES, _DRAWS = 500, 300
_SCREENING_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Shapley:
    """For each row and output, base + values + rest = scores."""

    predictors: IntArray
    """Those that have values of their own."""
    variables: tuple[Variable, ...]
    """What each is called. The channels of a spectrum are the corrected ones, here and in `x`."""
    x: FloatArray
    """The explained rows by `predictors`, coded as in Dataset.x."""
    values: FloatArray
    """Rows by `predictors` by outputs."""
    rest: FloatArray
    """Rows by outputs: the joint value of the other predictors that the model uses."""
    others: int
    base: FloatArray
    """The mean of each output over the reference rows."""
    scores: FloatArray
    references: int
    exact: bool
    """Whether every coalition was tried, rather than a sample."""


@dataclass(frozen=True, eq=False)
class RowExplanation:
    prediction: float
    """The response, or the index of the class."""
    scores: FloatArray
    shapley: Shapley


def explain_rows(
    problem: Problem, pipeline: Pipeline, thorough: bool = False, progress: Progress = no_progress
) -> tuple[IntArray, Shapley]:
    """A sample of the dataset's rows that are not test rows, and their Shapley values."""
    budget, effort = 2 * affordable_rows(pipeline, len(problem.split.rows), thorough), 4 if thorough else 1
    each = min(2 ** min(len(pipeline.preparation.chosen), 30), effort * _COALITIONS) * _USUAL_REFERENCES
    most = min(budget / each, effort * _MOST_FITS / max(pipeline.classes, 1))
    rows = sample_rows(problem.split.rows, within(most, effort * _FEWEST_ROWS, effort * _MOST_ROWS), problem.seed)
    return rows, _explain(problem, pipeline, problem.dataset.x[rows], budget, effort * _COALITIONS, progress)


def explain_row(
    problem: Problem, pipeline: Pipeline, decision: Decision, row: FloatArray, progress: Progress = no_progress
) -> RowExplanation:
    """`row` is coded as in Dataset.x. The base stays the same whatever the row, so edits can be compared."""
    budget = affordable_rows(pipeline, len(problem.split.rows)) // 10
    shapley = _explain(problem, pipeline, row[None], budget, 2 * _COALITIONS, progress)
    return RowExplanation(float(decision.predict(shapley.scores)[0]), shapley.scores[0], shapley)


def _explain(
    problem: Problem, pipeline: Pipeline, x: FloatArray, budget: int, coalitions: int, progress: Progress
) -> Shapley:
    used, log, random = pipeline.preparation.chosen, pipeline.log_response, np.random.default_rng(problem.seed)
    model = EncodedModel(replace(after_correction(pipeline), log_response=None))
    x = corrected_rows(x, pipeline)[:, used]
    count = within(budget / len(x) / min(2 ** min(len(used), 30), coalitions), _FEWEST_REFERENCES, _MOST_REFERENCES)
    sample = problem.dataset.take(sample_rows(problem.split.rows, _CANDIDATES, problem.seed + 1))
    candidates = corrected_dataset(sample, pipeline)
    references = _typical(model, candidates.x.take(used, axis=1), count, random)

    own = np.arange(len(used))
    if len(used) > _FEW_PLAYERS:
        pairs = np.arange(within(budget / 2 / len(used), _FEWEST_PAIRS, _MOST_PAIRS))
        pair = random.permutation(x)[pairs % len(x)], references[pairs % len(references)]
        moves = influence(model, *pair, problem.seed, part_of(progress, 0, _SCREENING_SHARE))
        own = np.sort(np.argsort(-moves, kind="stable")[: within(moves.nonzero()[0].size, 1, MOST_PLAYERS)])
        progress = part_of(progress, _SCREENING_SHARE, 1)
    player_of = np.full(len(used), len(own))
    player_of[own] = np.arange(len(own))

    values, rows, references = [], model.encode(x), model.encode(references)
    with _seeded(problem.seed):
        for row in rows:
            values.append(_row_values(model, row, references, player_of[model.owners], coalitions, log))
            progress(len(values) / len(x))
    shares, rest = np.split(np.array(values), [len(own)], axis=1)
    usual, scores = (log.restore(model.score(each)) if log else model.score(each) for each in (references, rows))
    base, others = usual.mean(axis=0), len(used) - len(own)
    exact = 2 ** len(values[0]) <= coalitions and (others < 2 or not rest.any())
    variables = tuple(candidates.predictors[index] for index in used[own])
    return Shapley(
        used[own], variables, x[:, own], shares, rest.sum(axis=1), others, base, scores, len(references), exact
    )


def _row_values(
    model: EncodedModel,
    row: FloatArray,
    references: FloatArray,
    player_of: IntArray,
    coalitions: int,
    log: LogResponse | None,
) -> FloatArray:
    """Players by outputs, from encoded rows. shap sees only who is in a coalition, so no value can mislead it."""
    # Its exact and permutation explainers compile for seconds in every new process; this one needs no compiling.
    from shap import KernelExplainer

    ends = model.score(np.vstack([row, references]))
    # Rows that mix two others can have logs whose exponentials would swamp the sum. So the difference from each
    # reference is shared out in proportion to the shares of the difference in logs.
    slopes = log.slopes(ends[:1], ends[1:]) if log else np.ones((1, 1))

    def worth(members: FloatArray) -> FloatArray:
        mixed = np.where(members[:, None, player_of] > 0, row, references)
        scores = model.score(mixed.reshape(-1, len(row))).reshape(len(members), len(references), -1)
        return (scores * slopes).mean(axis=1)

    # shap rounds values below 1e-10 to 0, which a response in small units would not survive.
    unit = np.abs(ends).max() * slopes.max() or 1.0
    players = int(player_of.max()) + 1
    explainer = KernelExplainer(lambda sets: by_blocks(worth, sets, references.size) / unit, np.zeros((1, players)))
    values = explainer.shap_values(np.ones(players), nsamples=coalitions, l1_reg=False)
    return unit * values.reshape(players, -1)


def _typical(model: EncodedModel, x: FloatArray, count: int, random: np.random.Generator) -> FloatArray:
    """Of many random samples of the rows, the one whose mean scores and mean predictors are nearest to theirs."""
    if len(x) <= count:
        return x
    draws = random.permuted(np.tile(np.arange(len(x)) < count, (_DRAWS, 1)), axis=1)
    mismatch = np.zeros(_DRAWS)
    encoded = model.encode(x)
    for columns in (model.score(encoded), model.mix(encoded)):
        spread = columns.std(axis=0)
        mismatch += np.mean((draws @ ((columns - columns.mean(axis=0)) / np.where(spread, spread, 1))) ** 2, axis=1)
    return x[draws[mismatch.argmin()]]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """shap draws from NumPy's global generator."""
    state = np.random.get_state()
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        np.random.set_state(state)
