"""Minimum redundancy, maximum relevance (Ding and Peng 2005), by the quotient of mutual informations."""

import numpy as np
from scipy.special import chdtri

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.tasks import Task
from learnerapp.common.threads import in_threads, shared_out
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.information import Variables, informations, pack

_BINS = 256
_THREAD_CELLS = 100_000
"""Less work than this is not worth handing to another thread."""
_FIRST_PICKS = 10
_CHANCE = 0.05
_DWARFED = 10
"""A doubtful predictor waits while another has this many times its relevance. Being noise, it would repeat no other."""
_NO_LOOK_AHEAD = np.empty(0)
_LOOK_AHEAD = np.append([np.inf, np.inf], chdtri(np.arange(1, 16), 1e-4))
"""By the number of parts, the 0.01% point of chi-square."""


def rank(dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
    return rank_first(dataset, settings, len(dataset.predictors), progress)


def rank_first(dataset: Dataset, settings: Settings, depth: int, progress: Progress) -> Ranking:
    variables = code(dataset)
    relevant = relevance(variables, look_ahead=not settings["as_matlab"])
    # No more relevant than the luckiest of this many useless predictors might be.
    doubtful = 2 * len(dataset) * relevant < chdtri(len(dataset.classes) or 3, _CHANCE / len(relevant))
    scores = np.zeros(len(relevant))
    order: list[int] = []
    left = np.flatnonzero(relevant)
    redundancy, count, closeness = np.zeros(len(left)), len(left), None
    while len(left) and len(order) < depth:
        progress(1 - (len(left) / count) ** 2)
        waiting = doubtful[left] & (_DWARFED * relevant[left] < relevant[left].max()) & (not settings["as_matlab"])
        independent, offered = (redundancy == 0) & ~waiting, relevant[left] * ~waiting
        criterion = offered * independent if independent.any() else offered / np.where(waiting, 1, redundancy)
        winner = int(criterion.argmax())
        pick = int(left[winner])
        previous = scores[order[-1]] if order else np.inf
        if len(order) < 2 or independent[winner] or not closeness:
            scores[pick] = min(relevant[pick], previous)
        else:
            scores[pick] = previous * closeness
        order.append(pick)
        others = np.arange(len(left)) != winner
        closeness = criterion[others].max(initial=0) / criterion[winner]
        left = left[others]
        redundancy = redundancy[others] + _information(variables, pick, left, _NO_LOOK_AHEAD)
    order += left.tolist() + np.flatnonzero(relevant == 0).tolist()
    notices = columns.many_levels(dataset) + _chance_picks(dataset, np.array(order), doubtful[order])
    return Ranking("mrmr", settings, scores, np.array(order), notices)


def _chance_picks(dataset: Dataset, order: IntArray, doubtful: BoolArray) -> tuple[Message, ...]:
    """A warning where some of the first picks are doubtful, and come before others that are not."""
    last_sure = max(np.flatnonzero(~doubtful), default=0)
    names = [dataset.names[index] for index in order[np.flatnonzero(doubtful[: min(last_sure, _FIRST_PICKS)])]]
    notice = message(
        "mrmr-chance",
        "These predictors rank high because they repeat no other, but their link to the response may be chance: "
        "{names}. Compare with ReliefF or NCA.",
        names=listing(names),
    )
    return (notice,) if names else ()


def code(dataset: Dataset) -> Variables:
    """The predictors, then the response, in bins."""
    categorical = np.append(columns.categorical(dataset), dataset.task is Task.CLASSIFICATION)
    codes = np.empty((len(categorical), len(dataset)), np.int32)
    values = [*dataset.x.T, dataset.y]

    def fill(some: IntArray) -> None:
        for j in some.tolist():
            codes[j] = columns.discrete(values[j], categorical[j], _BINS)

    list(in_threads(fill, shared_out(np.arange(len(values)), 1 + _THREAD_CELLS // len(dataset))))
    return pack(codes, categorical)


def relevance(variables: Variables, look_ahead: bool) -> FloatArray:
    """Each predictor's information about the response."""
    response = len(variables.codes) - 1
    found = _information(variables, response, np.arange(response), _NO_LOOK_AHEAD)
    if look_ahead:
        # A symmetric effect looks even at the first cut.
        missed = np.flatnonzero(found == 0)
        found[missed] = _information(variables, response, missed, _LOOK_AHEAD)
    return found


def _information(variables: Variables, one: int, others: IntArray, look_ahead: FloatArray) -> FloatArray:
    def of(some: IntArray) -> FloatArray:
        out = np.empty(len(some))
        informations(variables, one, some, look_ahead, out)
        return out

    return np.concatenate(list(in_threads(of, shared_out(others, 1 + _THREAD_CELLS // variables.codes.shape[1]))))
