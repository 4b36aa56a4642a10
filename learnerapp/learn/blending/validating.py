"""From the members' scores in the split's folds and the inner folds to those of their blend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method, sample_rows
from learnerapp.learn.blending.inner_folds import BLOCKS, inner_folds_of, most_evidence
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.blending.settling import mix_members, mixture_of
from learnerapp.learn.recipe import Mixture, Recipe
from learnerapp.learn.validation import FoldScores

ScoredMember = Sequence[tuple[Recipe, FoldScores]]
"""Each candidate, with its held-out scores in the split's folds and then in the inner folds."""


@dataclass(frozen=True, eq=False)
class ValidatedBlend:
    mixture: Mixture
    scores: FoldScores
    alone: FloatArray
    """For each of the mixture's members, the held-out scores that it would have had with all the weight."""


def validate_blend(problem: Problem, members: Sequence[ScoredMember]) -> ValidatedBlend:
    dataset, inner, outer = problem.dataset, inner_folds_of(problem), problem.split.held[0]
    inner_rows = [inner.fold(index)[1] for index in range(len(inner))]
    rows, classes = np.concatenate([outer, *inner_rows]), len(dataset.classes)
    recipes = [[recipe for recipe, _scored in member] for member in members]

    def learn(evidence: BoolArray) -> tuple[list[int], Mixing]:
        places = sample_rows(np.flatnonzero(evidence), most_evidence(classes), problem.seed)
        scores = [[scored.held[places] for _recipe, scored in member] for member in members]
        return mix_members(recipes, scores, dataset.y[rows[places]], classes)

    def picked(picks: Sequence[int]) -> list[FoldScores]:
        return [member[pick][1] for member, pick in zip(members, picks, strict=True)]

    # Where the split holds every row out, its own fits are the nearest to the final one.
    whole = problem.split.method not in (Method.HOLDOUT, Method.RESUBSTITUTION)
    picks, final = learn((np.arange(len(rows)) < len(outer)) == whole)
    held = np.empty((len(outer), max(classes, 1)))
    alone = np.empty((len(final.earners), *held.shape))
    even = None if members[0][0][1].even is None else np.empty_like(held)
    for part, evidence in _parts(problem, inner_rows):
        own, mixing = learn(evidence)
        scores = [scored.held[part] for scored in picked(own)]
        held[part] = mixing.apply(scores)
        alone[:, part] = [mixing.alone(index, scores[index]) for index in final.earners]
        if even is not None:
            even[part] = mixing.apply([scored.even[part] for scored in picked(own) if scored.even is not None])
    used = [picked(picks)[index] for index in final.earners]
    # Scoring is timed on the inner folds' rows too.
    scoring_share = (len(outer) + len(used[0].training)) / (len(rows) + len(used[0].training))
    blended = FoldScores(
        held,
        final.apply([scored.training for scored in picked(picks)]),
        sum(scored.fit_seconds for member in members for _recipe, scored in member),
        scoring_share * sum(scored.score_seconds for scored in used),
        sum(scored.size for scored in used),
        np.max([scored.uses for scored in used], axis=0),
    )
    return ValidatedBlend(mixture_of(recipes, picks, final), replace(blended, even=even), alone)


def _parts(problem: Problem, inner_rows: Sequence[IntArray]) -> Iterator[tuple[IntArray, BoolArray]]:
    """Places among the split's held-out scores, each with the held-out scores that know nothing of their rows."""
    inner, (outer, folds, _units) = inner_folds_of(problem), problem.split.held
    if problem.split.method is Method.TIME:
        order = np.concatenate([folds, *(np.full(len(rows), -1) for rows in inner_rows)])
        yield from ((np.flatnonzero(folds == fold), order < fold) for fold in range(problem.split.folds))
        return
    for block in range(BLOCKS):
        apart = (
            (block in out) & (inner.blocks[rows] != block) for out, rows in zip(inner.left_out, inner_rows, strict=True)
        )
        yield np.flatnonzero(inner.blocks[outer] == block), np.concatenate([np.zeros(len(outer), bool), *apart])
