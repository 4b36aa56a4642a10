"""A weighted sum of columns and, optionally, of products of two columns."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices
from learnerapp.common.messages import Message, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import Fitted, Varied

UNSETTLED = message(
    "linear-unsettled",
    "The fit reached its limit of work before it had settled, so it may be poorer than these settings allow. "
    "A model with a stronger penalty settles sooner.",
)


class Link(StrEnum):
    """What turns sums into scores."""

    IDENTITY = "identity"
    SOFTMAX = "softmax"

    def apply(self, sums: FloatArray) -> FloatArray:
        if self is Link.IDENTITY:
            return sums
        odds = np.exp(sums - sums.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def no_products() -> IntArray:
    return np.zeros((0, 2), np.int64)


def expand_terms(x: FloatArray, products: IntArray) -> FloatArray:
    """One column for each term: those of x, then the products."""
    return np.hstack([x, x[:, products[:, 0]] * x[:, products[:, 1]]]) if len(products) else x


@saved_as("linear")
@dataclass(frozen=True, eq=False)
class Linear(Fitted):
    """link(terms @ coefficients + intercepts). A term that was left out of the model has coefficients of exactly 0."""

    coefficients: FloatArray
    """Terms by outputs. The terms are every column in order, then the products."""
    intercepts: FloatArray
    link: Link = Link.IDENTITY
    products: IntArray = field(default_factory=no_products)
    """For each product term, its two columns."""
    notices: tuple[Message, ...] = ()
    chosen_lambda: float | None = None
    """Where the fit chose it by cross-validation."""

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        return {"lambda": self.chosen_lambda}

    def score(self, x: FloatArray) -> FloatArray:
        sums = by_blocks(lambda rows: expand_terms(rows, self.products) @ self.coefficients, x, len(self.coefficients))
        return self.link.apply(sums + self.intercepts)

    def varied(self, x: FloatArray) -> Varied:
        if len(self.products):
            return super().varied(x)
        sums = x @ self.coefficients + self.intercepts
        return lambda columns, values: self.link.apply(sums + (values - x[:, columns]) @ self.coefficients[columns])

    def check(self, features: int, outputs: int) -> None:
        require(self.link is Link.IDENTITY or outputs > 1, "probabilities need two classes")
        require_indices(self.products, features, None, 2)
        require_finite(self.coefficients, features + len(self.products), outputs)
        require_finite(self.intercepts, outputs)
