"""Support vector machines. A batch shares one distance matrix a machine, and one kernel matrix a scale."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.svm.linear_solver import solve_interior, solve_linear
from learnerapp.learn.models.svm.machines import Machine, linear_machines, machines
from learnerapp.learn.models.svm.margins import Margins
from learnerapp.learn.models.svm.model import KernelExpansion
from learnerapp.learn.models.svm.presets import CACHED_ROWS, EXACT_ROWS, landmark_count
from learnerapp.learn.models.svm.smo import Computed, solve_dual

_LARGEST_SINGLE = 1e30
"""Kernel values above this leave float32 no room."""
_LONGEST_IN_SINGLES = 100
"""While no row's squared length is over this many squared scales, float32 products leave kernel values five digits."""
_LARGEST_FAITHFUL = 1e12
"""Beside polynomial kernel values above this, the terms of ordinary size are lost in rounding."""
_SETTLED_GAP = 0.05
"""A fit counts as settled if its objective is provably within this share of the best."""

_TOO_LARGE = message(
    "svm-large-values",
    "Some predictors are so large beside the kernel scale that the fit lost precision, and may be poor. "
    "Turn scaling on, or raise the kernel scale.",
)
_UNSETTLED = message(
    "svm-unsettled",
    "The fit reached its limit of work before it had settled, so it may be poorer than these settings allow. "
    "A smaller box constraint settles sooner.",
)


@dataclass(frozen=True, eq=False)
class _Solution:
    """One machine's support vectors, as rows of the training set."""

    pair: tuple[int, int] | None
    rows: IntArray
    coefficients: FloatArray
    bias: float
    settled: bool


def fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    if batch[0]["kernel"] == "linear":
        return [_fit_linear(data, settings) for settings in batch]
    kernels = [Kernel(KernelForm(settings["kernel"]), float(settings["kernel_scale"])) for settings in batch]
    solutions: list[list[_Solution]] = [[] for _ in batch]
    # One order for all machines makes them pick the same landmarks, which keeps the model small.
    priority = np.random.default_rng(data.seed).permutation(len(data.x))
    for machine in machines(data):
        x = data.x[machine.rows]
        candidates = np.argsort(priority[machine.rows])[: landmark_count(len(data.x))]
        for kernel, matrix in _matrices(x, list(dict.fromkeys(kernels)), exact=len(data.x) <= EXACT_ROWS):
            for index in (index for index, other in enumerate(kernels) if other == kernel):
                margins = machine.margins(batch[index]["box"], batch[index].get("epsilon", 0.0))
                duals, bias, settled = _solve(kernel, matrix, x, margins, candidates)
                duals, bias = machine.in_own_units(duals, bias)
                used = duals != 0
                solutions[index].append(_Solution(machine.pair, machine.rows[used], duals[used], bias, settled))
    tables: dict[bytes, FloatArray] = {}
    return [_assemble(data, kernel, parts, tables) for kernel, parts in zip(kernels, solutions, strict=True)]


def _fit_linear(data: TrainingSet, settings: Settings) -> Fitted:
    def solve(x: FloatArray, machine: Machine) -> tuple[FloatArray, float]:
        # Dividing the kernel by s² is the same as dividing the box by it.
        box = settings["box"] / settings["kernel_scale"] ** 2
        return solve_linear(x, machine.margins(box, settings.get("epsilon", 0.0)), data.classes)

    return linear_machines(data, solve)


def _matrices(x: FloatArray, kernels: list[Kernel], exact: bool) -> Iterator[tuple[Kernel, Singles | Computed | None]]:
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
            yield kernel, _computed(kernel, x, longest[0])
        else:
            for block in blocks:
                matrix[block] = kernel.of(base[block])
            yield kernel, matrix


def _computed(kernel: Kernel, x: FloatArray, longest: float) -> Computed:
    precision = np.float32 if longest <= _LONGEST_IN_SINGLES * kernel.scale**2 else np.float64
    left, right = (factor.astype(precision, copy=False) for factor in kernel.form.factors(x))

    def columns(chosen: IntArray) -> Callable[[slice | IntArray], Singles]:
        own = right[chosen]
        return lambda rows: kernel.of(kernel.form.product(left[rows], own).astype(np.float32, copy=False))

    return Computed(columns)


def _solve(
    kernel: Kernel, matrix: Singles | Computed | None, x: FloatArray, margins: Margins, candidates: IntArray
) -> tuple[FloatArray, float, bool]:
    """Each row's coefficient, the bias, and whether they settled. Where pairwise steps crawl, landmarks take over."""
    if matrix is None:
        return *_through_landmarks(kernel, x, margins, candidates), True
    degree = kernel.form.degree
    rank = min(len(x), CACHED_ROWS, math.comb(x.shape[1] + degree, degree) if degree else len(x))
    duals, bias, converged = solve_dual(matrix, margins, budget=1e7 + 1000.0 * len(x) * rank)
    if converged:
        return duals, bias, True
    other_duals, other_bias = _through_landmarks(kernel, x, margins, candidates)
    penalty, price = _objective(kernel, x, margins, duals, bias)
    other = sum(_objective(kernel, x, margins, other_duals, other_bias))
    # Landmarks lose nothing if they are all the rows, or if some of them already add nothing to the others.
    spanning = len(candidates) == len(x) or np.count_nonzero(other_duals) < _distinct_rows(x[candidates])
    # The dual objective, which no fit can undercut.
    floor = float(duals @ margins.targets - margins.epsilon * np.abs(duals).sum()) - penalty
    settled = bool(spanning) or min(penalty + price, other) <= (1 + _SETTLED_GAP) * floor
    return (duals, bias, settled) if penalty + price <= other else (other_duals, other_bias, settled)


def _distinct_rows(x: FloatArray) -> int:
    return len({row.tobytes() for row in x})


def _through_landmarks(
    kernel: Kernel, x: FloatArray, margins: Margins, candidates: IntArray
) -> tuple[FloatArray, float]:
    # Few fits come here, and the others need not wait for SciPy.
    from learnerapp.learn.kernels.landmarks import Landmarks

    landmarks = Landmarks(kernel, x, candidates)
    features = np.empty((len(x), len(landmarks.rows)))
    for block in row_blocks(*features.shape):
        features[block] = landmarks.features(x[block])
    means = center_columns(features, np.ones(len(x)))
    weights, bias = (solve_linear if len(x) > CACHED_ROWS else solve_interior)(features, margins)
    duals = np.zeros(len(x))
    duals[landmarks.rows] = landmarks.coefficients(weights)
    return duals, bias - float(means @ weights)


def _objective(kernel: Kernel, x: FloatArray, margins: Margins, duals: FloatArray, bias: float) -> tuple[float, float]:
    """Its two parts: the penalty on the coefficients, and the price of the errors."""
    used = np.flatnonzero(duals)
    model = KernelExpansion(kernel, x[used], np.array([0, len(used)]), duals[used, None], np.zeros(1))
    sums = model.score(x)[:, 0]
    return float(duals @ sums) / 2, margins.price(sums + bias)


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
    biases = np.array([part.bias for part in parts])
    return KernelExpansion(kernel, vectors, starts, coefficients[rows], biases, _shortcomings(data, kernel, parts))


def _shortcomings(data: TrainingSet, kernel: Kernel, parts: list[_Solution]) -> tuple[Message, ...]:
    if kernel.form.degree and kernel.of(np.einsum("ij,ij->i", data.x, data.x)).max() > _LARGEST_FAITHFUL:
        return (_TOO_LARGE,)
    return () if all(part.settled for part in parts) else (_UNSETTLED,)
