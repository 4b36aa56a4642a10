"""Support vector machines. A batch shares one distance matrix a machine, and one kernel matrix a scale."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.models.base import Fitted, TrainingSet
from learnerapp.models.families.svm import CACHED_ROWS, EXACT_ROWS, landmark_count
from learnerapp.models.fitted.kernel_expansion import KernelExpansion
from learnerapp.models.fitting.machines import Machine, linear_machines, machines
from learnerapp.numerics.blocks import row_blocks
from learnerapp.numerics.gram import centre_columns
from learnerapp.numerics.kernel_functions import Form, Kernel
from learnerapp.numerics.linear_svm import solve_interior, solve_linear
from learnerapp.numerics.margins import Margins
from learnerapp.numerics.smo import Computed, Matrix, solve_dual

_LARGEST_SINGLE = 1e30
"""Kernel values above this leave float32 no room."""


@dataclass(frozen=True, eq=False)
class _Solution:
    """One machine's support vectors, as rows of the training set."""

    pair: tuple[int, int] | None
    rows: IntArray
    coefficients: FloatArray
    bias: float


def fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    if batch[0]["kernel"] == "linear":
        return [_fit_linear(data, settings) for settings in batch]
    kernels = [Kernel(Form(settings["kernel"]), float(settings["kernel_scale"])) for settings in batch]
    solutions: list[list[_Solution]] = [[] for _ in batch]
    # One order for all machines makes them pick the same landmarks, which keeps the model small.
    priority = np.random.default_rng(data.seed).permutation(len(data.x))
    for machine in machines(data):
        x = data.x[machine.rows]
        candidates = np.argsort(priority[machine.rows])[: landmark_count(len(data.x))]
        for kernel, matrix in _matrices(x, list(dict.fromkeys(kernels)), exact=len(data.x) <= EXACT_ROWS):
            for index in (index for index, other in enumerate(kernels) if other == kernel):
                margins = machine.margins(batch[index]["box"], batch[index].get("epsilon", 0.0))
                duals, bias = machine.in_own_units(*_solve(kernel, matrix, x, margins, candidates))
                solutions[index].append(_Solution(machine.pair, machine.rows[duals != 0], duals[duals != 0], bias))
    tables: dict[bytes, FloatArray] = {}
    return [_assemble(data, kernel, parts, tables) for kernel, parts in zip(kernels, solutions, strict=True)]


def _fit_linear(data: TrainingSet, settings: Settings) -> Fitted:
    def solve(x: FloatArray, machine: Machine) -> tuple[FloatArray, float]:
        # Dividing the kernel by s² is the same as dividing the box by it.
        box = settings["box"] / settings["kernel_scale"] ** 2
        return solve_linear(x, machine.margins(box, settings.get("epsilon", 0.0)))

    return linear_machines(data, solve)


def _matrices(x: FloatArray, kernels: list[Kernel], exact: bool) -> Iterator[tuple[Kernel, Matrix | Computed | None]]:
    """Each kernel with its matrix, which the next one overwrites; or with None, where it has to go without."""
    compare = kernels[0].form.against(x)
    blocks = list(row_blocks(len(x), 8 * len(x)))
    longest = np.einsum("ij,ij->i", x, x).max(keepdims=True)
    base = None
    if exact and len(x) <= CACHED_ROWS and longest[0] < _LARGEST_SINGLE:
        base = np.empty((len(x), len(x)), np.float32)
        for block in blocks:
            base[block] = compare(x[block])
        if not kernels[0].form.degree:
            np.fill_diagonal(base, 0)
        matrix = np.empty_like(base) if len(kernels) > 1 else base
    for kernel in kernels:
        if not exact or max(longest[0] * max(kernel.scale**-2, 1), kernel.of(longest)[0]) >= _LARGEST_SINGLE:
            yield kernel, None
        elif base is None:
            yield kernel, _computed(kernel, x)
        else:
            for block in blocks:
                matrix[block] = kernel.of(base[block])
            yield kernel, matrix


def _computed(kernel: Kernel, x: FloatArray) -> Computed:
    compare = kernel.form.against(x)
    return Computed(
        among=lambda rows: kernel.of(kernel.form.against(x[rows])(x[rows]).astype(np.float32)),
        rows=lambda rows: kernel.of(compare(x[rows]).astype(np.float32)),
    )


def _solve(
    kernel: Kernel, matrix: Matrix | Computed | None, x: FloatArray, margins: Margins, candidates: IntArray
) -> tuple[FloatArray, float]:
    """Each row's coefficient and the bias. Where pairwise steps crawl, Newton steps on landmarks take over."""
    if matrix is None:
        return _through_landmarks(kernel, x, margins, candidates)
    degree = kernel.form.degree
    rank = min(len(x), CACHED_ROWS, math.comb(x.shape[1] + degree, degree) if degree else len(x))
    duals, bias, converged = solve_dual(matrix, margins, budget=1e7 + 1000.0 * len(x) * rank)
    if converged:
        return duals, bias
    rivals = (duals, bias), _through_landmarks(kernel, x, margins, candidates)
    return min(rivals, key=lambda rival: _objective(kernel, x, margins, *rival))


def _through_landmarks(
    kernel: Kernel, x: FloatArray, margins: Margins, candidates: IntArray
) -> tuple[FloatArray, float]:
    # Few fits come here, and the others need not wait for SciPy.
    from learnerapp.numerics.landmarks import Landmarks

    landmarks = Landmarks(kernel, x, candidates)
    features = np.empty((len(x), len(landmarks.rows)))
    for block in row_blocks(*features.shape):
        features[block] = landmarks.features(x[block])
    means = centre_columns(features, np.ones(len(x)))
    weights, bias = (solve_linear if len(x) > CACHED_ROWS else solve_interior)(features, margins)
    duals = np.zeros(len(x))
    duals[landmarks.rows] = landmarks.coefficients(weights)
    return duals, bias - float(means @ weights)


def _objective(kernel: Kernel, x: FloatArray, margins: Margins, duals: FloatArray, bias: float) -> float:
    used = np.flatnonzero(duals)
    model = KernelExpansion(kernel, x[used], np.array([0, len(used)]), duals[used, None], np.zeros(1))
    sums = model.score(x)[:, 0]
    return float(duals @ sums) / 2 + margins.price(sums + bias)


def _assemble(
    data: TrainingSet, kernel: Kernel, parts: list[_Solution], tables: dict[bytes, FloatArray]
) -> KernelExpansion:
    """`tables` lets the models of a batch that have the same support vectors hold one copy of them."""
    outputs = max(data.classes, 1)
    labels = data.y.astype(np.int64) if data.classes else np.zeros(len(data.y), np.int64)
    coefficients = np.zeros((len(labels), outputs))
    for part in parts:
        coefficients[part.rows, sum(part.pair or ()) - labels[part.rows]] = part.coefficients
    rows = np.flatnonzero(coefficients.any(axis=1))
    rows = rows[np.argsort(labels[rows], kind="stable")]
    vectors = tables.setdefault(rows.tobytes(), data.x[rows])
    starts = np.searchsorted(labels[rows], np.arange(outputs + 1))
    return KernelExpansion(kernel, vectors, starts, coefficients[rows], np.array([part.bias for part in parts]))
