"""Shapley values of any game, by weighted least squares over its coalitions (Lundberg and Lee's Kernel SHAP)."""

import math
from itertools import combinations

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray


def shapley_values(members: BoolArray, weights: FloatArray, worths: FloatArray) -> FloatArray:
    """Players by outputs, from draw_coalitions() and what each of those is worth."""
    half = len(members) // 2
    gains, total = worths - worths[0], worths[half] - worths[0]
    # Each player gets an even part of the total, and the fit is of deviations from that which sum to 0.
    parts, roots = members.mean(axis=1, keepdims=True), np.sqrt(weights)[:, None]
    deviations = np.linalg.lstsq(roots * (members - parts), roots * (gains - parts * total), rcond=1e-10)[0]
    return total / members.shape[1] + deviations


def draw_coalitions(players: int, budget: int, random: np.random.Generator) -> tuple[BoolArray, FloatArray]:
    """Coalitions by players, and their weights: all of the smallest sizes, which weigh most, and a sample of the rest.

    The first is empty, and the second half holds the complements of the first. None is left out if the budget allows.
    """
    sizes = np.arange(1, players // 2 + 1)
    masses = np.where(2 * sizes == players, 1, 2) / (sizes * (players - sizes))
    members, weights, pairs = [np.zeros((1, players), bool)], [np.zeros(1)], (budget - 2) // 2
    for done, size in enumerate(sizes.tolist()):
        count = math.comb(players, size)
        if 2**players > budget and count > pairs * masses[done] / masses[done:].sum():
            drawn = random.choice(sizes[done:], pairs, p=masses[done:] / masses[done:].sum())
            members.append(random.permuted(np.arange(players) < drawn[:, None], axis=1))
            weights.append(np.full(pairs, masses[done:].sum() / pairs))
            break
        chosen = np.array(list(combinations(range(players), size)))
        # Where a size is its own complement's, the half with the first player stands for all.
        chosen = chosen[chosen[:, 0] == 0] if 2 * size == players else chosen
        members.append(np.eye(players, dtype=bool)[chosen].any(axis=1))
        weights.append(np.full(len(chosen), masses[done] / len(chosen)))
        pairs -= len(chosen)
    halves = np.vstack(members)
    return np.vstack([halves, ~halves]), np.tile(np.concatenate(weights), 2)
