"""Shapley values: each predictor's share in how far a prediction lies from the average one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import sample_rows
from learnerapp.explain.coalitions import draw_coalitions, shapley_values
from learnerapp.explain.corrected import after_correction, corrected_dataset, corrected_rows
from learnerapp.explain.exact_shapley import BlendedSums, OutputScale, SumModel, blended_sums, sum_model
from learnerapp.explain.perturbation import EncodedModel, affordable_rows, encoded_model, influence, within
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.log_response import LogResponse

MOST_PLAYERS = 30
"""Beyond this many, the least influential predictors share one value."""
_FEW_PLAYERS = 8
_COALITIONS = 2**_FEW_PLAYERS
_FEWEST_ROWS, _MOST_ROWS = 30, 200
_FEWEST_REFERENCES, _USUAL_REFERENCES, _MOST_REFERENCES = 10, 40, 100
_FEWEST_PAIRS, _MOST_PAIRS = 16, 1_000
_MOST_EXACT_WORK, _MOST_CELLS = 500_000_000, 20_000_000
"""Rows times leaves or terms, and rows times columns."""
_CANDIDATES, _DRAWS = 500, 300
_SCREENING_SHARE = 0.2
_BLOCK_CELLS, _FEWEST_SCORED = 500_000, 400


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
    """Whether every coalition counts, rather than a sample."""
    scale: OutputScale = OutputScale.OWN
    """Of the values, the base and the scores."""


@dataclass(frozen=True, eq=False)
class RowExplanation:
    prediction: float
    """The response, or the index of the class."""
    scores: FloatArray
    shapley: Shapley


def explain_rows(
    problem: Problem,
    pipeline: Pipeline,
    thorough: bool = False,
    progress: Progress = no_progress,
    rows: IntArray | None = None,
) -> tuple[IntArray, Shapley]:
    """Rows of the dataset, and their Shapley values. By default, as many training rows as take a few seconds."""
    training, effort = problem.split.rows, 4 if thorough else 1
    if (summed := _as_sum(pipeline)) is not None:
        cells = len(pipeline.preparation.source) * max(pipeline.classes, 1)
        most = max(min(effort * _MOST_EXACT_WORK // summed.terms, _MOST_CELLS // cells), _MOST_ROWS)
        own = sample_rows(training, most, problem.seed) if rows is None else rows
        if found := _exact(problem, pipeline, summed, problem.dataset.x[own], effort * _MOST_REFERENCES, progress):
            return own, found
    blend = blended_sums(after_correction(pipeline))
    estimated = replace(pipeline, fitted=blend.others) if blend and blend.others else pipeline
    budget = 2 * affordable_rows(estimated, len(training), thorough)
    if rows is None:
        each = min(2 ** min(len(pipeline.preparation.chosen), 30), effort * _COALITIONS) * _USUAL_REFERENCES
        rows = sample_rows(training, within(budget / each, effort * _FEWEST_ROWS, effort * _MOST_ROWS), problem.seed)
    return rows, _explain(problem, pipeline, problem.dataset.x[rows], budget, effort * _COALITIONS, progress)


def explain_row(
    problem: Problem, pipeline: Pipeline, decision: Decision, row: FloatArray, progress: Progress = no_progress
) -> RowExplanation:
    """`row` is coded as in Dataset.x. The base stays the same whatever the row, so edits can be compared.

    The values add up to the prediction or the probability itself, and never to a logarithm.
    """
    summed, shapley = _as_sum(pipeline), None
    if summed and summed.scale is OutputScale.OWN:
        shapley = _exact(problem, pipeline, summed, row[None], _MOST_REFERENCES, progress)
    budget = affordable_rows(pipeline, len(problem.split.rows)) // 10
    shapley = shapley or _explain(problem, pipeline, row[None], budget, 2 * _COALITIONS, progress)
    return RowExplanation(float(decision.predict(shapley.scores)[0]), shapley.scores[0], shapley)


def _as_sum(pipeline: Pipeline) -> SumModel | BlendedSums | None:
    pipeline = after_correction(pipeline)
    blend = blended_sums(pipeline)
    return blend if blend and blend.others is None else sum_model(pipeline, EncodedModel(pipeline))


def _exact(
    problem: Problem, pipeline: Pipeline, summed: SumModel | BlendedSums, x: FloatArray, count: int, progress: Progress
) -> Shapley | None:
    """A linear model is set against all training rows, and trees against `count` of them."""
    used, model = pipeline.preparation.chosen, EncodedModel(replace(after_correction(pipeline), log_response=None))
    linear, x = isinstance(summed, SumModel) and isinstance(summed.sums, Linear), corrected_rows(x, pipeline)[:, used]
    most = max(_MOST_CELLS // len(model.owners), _CANDIDATES) if linear else _CANDIDATES
    candidates = corrected_dataset(
        problem.dataset.take(sample_rows(problem.split.rows, most, problem.seed + 1)), pipeline
    )
    references = _typical(model, candidates.x[:, used], most if linear else count, np.random.default_rng(problem.seed))
    rows, references = model.encode(x), model.encode(references)
    values = summed.shapley(rows, references, model.owners, progress)
    if values is None:
        return None
    variables, scores = tuple(candidates.predictors[index] for index in used), summed.score(rows)
    base, rest = summed.score(references).mean(axis=0), np.zeros_like(scores)
    return Shapley(used, variables, x, values, rest, 0, base, scores, len(references), True, summed.scale)


def _explain(
    problem: Problem, pipeline: Pipeline, x: FloatArray, budget: int, coalitions: int, progress: Progress
) -> Shapley:
    used, log, random = pipeline.preparation.chosen, pipeline.log_response, np.random.default_rng(problem.seed)
    plain = replace(after_correction(pipeline), log_response=None)
    model = encoded_model(plain)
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

    # A blend's values are the weighted sum of its members', so only those that are not exact need estimating.
    estimated, blend = model, blended_sums(after_correction(pipeline))
    known = blend.shapley(x, references, player_of, no_progress) if blend else None
    if blend and blend.others and known is not None:
        estimated = encoded_model(replace(plain, fitted=blend.others))
    else:
        known = np.zeros(1)
    encoded, players, values = estimated.encode(references), player_of[estimated.owners], list[FloatArray]()
    cells = len(players) + model.outputs
    step = math.ceil(max(_BLOCK_CELLS / cells, _FEWEST_SCORED) / (2 * len(references)))
    for rows in np.split(estimated.encode(x), range(step, len(x), step)):
        drawn = [draw_coalitions(int(players.max()) + 1, coalitions, random) for _row in rows]
        worths = _worths(estimated, rows, encoded, players, len(own), np.array([sets for sets, _weights in drawn]), log)
        values += (shapley_values(*each, worth) for each, worth in zip(drawn, worths, strict=True))
        progress(len(values) / len(x))
    shares, rest = np.split(np.array(values) + known, [len(own)], axis=1)
    usual, scores = (model.score(model.encode(each)) for each in (references, x))
    usual, scores = (log.restore(usual), log.restore(scores)) if log else (usual, scores)
    base, others = usual.mean(axis=0), len(used) - len(own)
    exact = 2 ** len(values[0]) <= coalitions and (others < 2 or not rest.any())
    variables = tuple(candidates.predictors[index] for index in used[own])
    return Shapley(
        used[own], variables, x[:, own], shares, rest.sum(axis=1), others, base, scores, len(references), exact
    )


def _worths(
    model: EncodedModel,
    rows: FloatArray,
    references: FloatArray,
    players: IntArray,
    singles: int,
    members: BoolArray,
    log: LogResponse | None,
) -> FloatArray:
    """Rows by coalitions by outputs, from encoded rows. `members` is rows by coalitions by players.

    Only the columns of the `singles`, the players that are one predictor each, are altered. The last player may hold
    thousands, but it is in just one of each coalition and its complement, so two sets of rows serve for all of them.
    """
    # Rows that mix two others can have logs whose exponentials would swamp the sum. So the difference from each
    # reference is shared out in proportion to the shares of the difference in logs.
    slopes = log.slopes(model.score(rows)[:, None], model.score(references)) if log else 1
    columns, each, half = np.flatnonzero(players < singles), np.arange(len(rows)), members.shape[1] // 2
    varied = model.varied(np.stack(np.broadcast_arrays(references, rows[:, None])).reshape(-1, len(players)))
    ours, theirs = rows[:, None, columns], references[:, columns]
    worths = np.empty((2 * half, len(rows), model.outputs))
    for index in range(half):
        pair = index + half * (members[:, index, -1] ^ np.array([[False], [True]]))
        values = np.where(members[each, pair][:, :, None, players[columns]], ours, theirs)
        scores = varied(columns, values.reshape(-1, len(columns))).reshape(2, len(rows), len(references), -1)
        worths[pair, each] = (scores * slopes).mean(axis=2)
    return worths.transpose(1, 0, 2)


def _typical(model: EncodedModel, x: FloatArray, count: int, random: np.random.Generator) -> FloatArray:
    """Of many random samples of the rows, the one whose mean scores and mean predictors are nearest to theirs."""
    if len(x) <= count:
        return x
    draws = random.permuted(np.tile(np.arange(len(x)) < count, (_DRAWS, 1)), axis=1)
    mismatch = np.zeros(_DRAWS)
    encoded = model.encode(x)
    # A blend's columns still have their gaps.
    mixed = np.ma.masked_invalid(model.mix(encoded))
    for columns in (model.score(encoded), mixed.filled(mixed.mean(axis=0).filled(0))):
        spread = columns.std(axis=0)
        mismatch += np.mean((draws @ ((columns - columns.mean(axis=0)) / np.where(spread, spread, 1))) ** 2, axis=1)
    return x[draws[mismatch.argmin()]]
