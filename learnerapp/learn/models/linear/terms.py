"""The terms of an unpenalized linear model: columns and their products, less those that can never be estimated."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.kernels.gram import center_columns, tall_blocks, weighted_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear, expand_terms
from learnerapp.learn.models.linear.presets import PRODUCT_COLUMNS


def usable_columns(data: TrainingSet) -> IntArray:
    """The columns that vary, without each category's first level, which the others are measured against."""
    columns = np.flatnonzero((data.x != data.x[0]).any(axis=0))
    _, firsts, counts = np.unique(data.source[columns], return_index=True, return_counts=True)
    references = firsts[data.dummy[columns[firsts]] & (counts > 1)]
    # A level is only redundant if the levels cover every row.
    covering = [(data.x[:, data.source == data.source[columns[first]]].sum(axis=1) == 1).all() for first in references]
    return np.delete(columns, references[np.array(covering, np.bool_)])


def most_correlated(data: TrainingSet, columns: IntArray, count: int) -> IntArray:
    """At most `count` of these varying columns, in their own order."""
    if len(columns) <= count:
        return columns
    x = data.x[:, columns]
    center_columns(x, data.weights)
    strengths = np.abs((data.weights * data.y) @ x) / np.sqrt(np.einsum("i,ij,ij->j", data.weights, x, x))
    return np.sort(columns[np.argsort(-strengths, kind="stable")[:count]])


@dataclass(frozen=True, eq=False)
class Terms:
    data: TrainingSet
    columns: IntArray
    products: IntArray

    def __len__(self) -> int:
        return len(self.columns) + len(self.products)

    def of(self, rows: FloatArray) -> FloatArray:
        return expand_terms(rows.take(self.columns, axis=1), np.searchsorted(self.columns, self.products))

    def moments(self, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The means of the terms and then the response, and their cross-products about those means."""
        x, y = self.data.x, self.data.y
        origin = np.append(self.of(x[[weights.argmax()]]), y[weights.argmax()])
        means, gram, total = np.zeros(len(origin)), np.zeros((1, 1)), 0.0
        for block in tall_blocks(len(x), len(origin)):
            mass = weights[block].sum()
            if mass:
                # Each block is centered on its own means; one more row accounts for how far they are from the others'.
                table = np.column_stack([self.of(x[block]), y[block]]) - origin
                center = weights[block] @ table / mass
                table -= center
                shift = center - means
                own = weighted_gram(np.vstack([table, shift]), np.append(weights[block], total * mass / (total + mass)))
                gram = np.add(own, gram, out=own) if total else own
                total += mass
                means += shift * (mass / total)
        return origin + means, gram

    def leverages(self, kept: IntArray, means: FloatArray, inverse: FloatArray) -> FloatArray:
        """The diagonal of the hat matrix, from the inverse of the kept terms' cross-products."""
        factors = np.vstack([np.column_stack([self.columns, np.full(len(self.columns), -1)]), self.products])[kept]

        def distances(rows: FloatArray) -> FloatArray:
            rows = np.column_stack([rows, np.ones(len(rows))])
            centered = rows.take(factors[:, 0], axis=1) * rows.take(factors[:, 1], axis=1) - means[kept]
            return np.einsum("ij,ij->i", centered @ inverse, centered)

        return self.data.weights * (1 / len(self.data.x) + by_blocks(distances, self.data.x, len(kept)))

    def sums(self, kept: IntArray, means: FloatArray, coefficients: FloatArray) -> FloatArray:
        """Rows by outputs: the kept terms, less their means, times a table of coefficients."""
        x, single = self.data.x, kept < len(self.columns)
        singles, products = (
            np.zeros((x.shape[1], coefficients.shape[1])),
            self.products[kept[~single] - len(self.columns)],
        )
        singles[self.columns[kept[single]]] = coefficients[single]

        def of(rows: FloatArray) -> FloatArray:
            paired = rows.take(products[:, 0], axis=1) * rows.take(products[:, 1], axis=1)
            return rows @ singles + paired @ coefficients[~single]

        return by_blocks(of, x, len(kept)) - means[kept] @ coefficients

    def model(self, values: FloatArray, means: FloatArray) -> Linear:
        """The model with a coefficient for each term that passes through the means."""
        singles, paired = np.zeros(self.data.x.shape[1]), values[len(self.columns) :]
        singles[self.columns] = values[: len(self.columns)]
        coefficients = np.concatenate([singles, paired[paired != 0]])
        return Linear(coefficients[:, None], means[-1:] - means[:-1] @ values, products=self.products[paired != 0])


def build_terms(data: TrainingSet, columns: IntArray, kind: str) -> Terms:
    paired = columns[:0] if kind == "linear" else most_correlated(data, columns, PRODUCT_COLUMNS)
    products = [np.zeros((0, 2), np.int64)]
    if kind in ("interactions", "quadratic"):
        pairs = paired[np.column_stack(np.triu_indices(len(paired), 1))]
        same_category = (data.source[pairs[:, 0]] == data.source[pairs[:, 1]]) & data.dummy[pairs[:, 0]]
        products.append(pairs[~same_category])
    if kind.endswith("quadratic"):
        products.append(np.column_stack([paired[~data.dummy[paired]]] * 2))
    return Terms(data, columns, np.concatenate(products))
