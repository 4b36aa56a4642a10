"""Learning a preparation from training rows alone."""

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Kind
from learnerapp.learn.kernels.binning import equal_count_edges
from learnerapp.learn.preprocessing.options import OFF
from learnerapp.learn.preprocessing.preparation import Encoding, Preparation, binned, filled

FEW_LEVELS = 20
"""A category with more levels than this has its rare ones pooled."""
MOST_LEVELS = 50
RARE_BELOW = 5


def learn_preparation(dataset: Dataset, used: IntArray, settings: Settings) -> Preparation:
    categorical = np.array([dataset.predictors[index].kind is Kind.CATEGORY for index in used], dtype=bool)
    numeric = used[~categorical]
    numbers = dataset.x[:, numeric]
    fill = _fill_values(numbers, settings["fill"])
    numbers = filled(numbers, fill)
    edges = None
    if settings["binning"] != OFF:
        edges = _bin_edges(numbers, settings["binning"], settings["bins"])
        numbers = binned(numbers, edges)
    center, gain = _scaling(numbers, settings["scaling"])
    components = None
    if settings["pca"] != OFF and gain.any():
        center = numbers.mean(axis=0)
        components = _principal_components((numbers - center) * gain, settings)
    encodings = tuple(learn_encoding(dataset, int(index)) for index in used[categorical])
    return Preparation(numeric, fill, edges, center, gain, components, encodings)


def learn_encoding(dataset: Dataset, predictor: int) -> Encoding:
    codes = dataset.x[:, predictor]
    # The extra count, always 0, is that of UNSEEN.
    counts = np.bincount(codes[codes >= 0].astype(np.int64), minlength=len(dataset.predictors[predictor].levels) + 1)
    kept = np.flatnonzero(counts)
    pooling = len(kept) > FEW_LEVELS and (len(kept) > MOST_LEVELS or counts[kept].min() < RARE_BELOW)
    if pooling:
        commonest = np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1]
        kept = np.sort(commonest[counts[commonest] >= RARE_BELOW])
    slots = np.full(len(counts), -1)
    slots[kept] = np.arange(len(kept))
    gap_slot = max(int(slots[counts.argmax()]), 0)
    slots[slots < 0] = len(kept) if pooling else gap_slot
    return Encoding(predictor, slots, gap_slot)


def _fill_values(numbers: FloatArray, method: str) -> FloatArray:
    fill = np.zeros(numbers.shape[1])
    if method == "zero":
        return fill
    counts = len(numbers) - np.isnan(numbers).sum(axis=0)
    known = np.flatnonzero(counts)
    if method == "mean":
        fill[known] = np.nanmean(numbers[:, known], axis=0)
    else:
        # Sorting puts the gaps last, and is quicker than np.median.
        ordered = np.sort(numbers.T, axis=1)
        fill[known] = (ordered[known, (counts[known] - 1) // 2] + ordered[known, counts[known] // 2]) / 2
    return fill


def _bin_edges(numbers: FloatArray, method: str, bins: int) -> FloatArray:
    if method == "width":
        return np.linspace(numbers.min(axis=0), numbers.max(axis=0), bins + 1, axis=1)[:, 1:-1].copy()
    edges = np.full((numbers.shape[1], bins - 1), np.inf)
    for row, column in zip(edges, numbers.T, strict=True):
        cuts = equal_count_edges(column, bins)
        row[: len(cuts)] = cuts
    return edges


def _scaling(numbers: FloatArray, method: str) -> tuple[FloatArray, FloatArray]:
    low, high = numbers.min(axis=0), numbers.max(axis=0)
    if method == "zscore":
        center, width = numbers.mean(axis=0), numbers.std(axis=0, ddof=min(1, len(numbers) - 1))
    elif method == "range":
        center, width = low, high - low
    else:
        center, width = np.zeros_like(low), np.ones_like(low)
    # A column that differs by rounding alone is constant too: scaling it up would turn noise into a predictor.
    varies = (high - low > 4 * np.spacing(np.maximum(abs(low), abs(high)))) & (width > 0)
    return center, np.divide(1, width, out=np.zeros_like(width), where=varies)


def _principal_components(centered: FloatArray, settings: Settings) -> FloatArray:
    _, singular, directions = np.linalg.svd(centered, full_matrices=False)
    variance = singular[singular > singular[0] * 1e-10] ** 2 / (len(centered) - 1)
    count = settings["pca_components"]
    if settings["pca"] == "variance":
        count = np.searchsorted(np.cumsum(variance), variance.sum() * settings["pca_variance"] / 100) + 1
    variance = variance[:count]
    components = directions[: len(variance)].T
    # LAPACK's signs differ between systems.
    components = components * np.sign(components[abs(components).argmax(axis=0), np.arange(len(variance))])
    # One factor for all keeps the geometry, and gives the unit variance that automatic kernel scales expect.
    return components / np.sqrt(variance.mean()) if settings["scaling"] == "zscore" else components
