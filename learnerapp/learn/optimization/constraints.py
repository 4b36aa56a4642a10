"""Conditions that candidates must meet, each with a measure of how far a row is from meeting it."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.formulas.evaluation import Node, columns_in, evaluate, references_of
from learnerapp.data.formulas.syntax import parse, quoted
from learnerapp.data.formulas.values import Values
from learnerapp.data.table import Kind, Table, show_value
from learnerapp.learn.optimization.bounds import ends_of, label_codes

_HAIR = 1e-12
"""The miss of a row that stands exactly on a limit which it must pass."""


@dataclass(frozen=True, eq=False)
class Constraint:
    text: str
    reads: tuple[str, ...]
    miss: Callable[[Table], FloatArray]
    """By row: 0 where it is met, and NaN where it has no value. An equation's has a sign."""
    is_equation: bool = False


def formula_constraints(formula: str, table: Table) -> list[Constraint]:
    """`table` has some rows of every column that can be named. AND(…) gives a constraint for each of its parts."""
    try:
        evaluate(formula, references_of(formula, table), table).as_truth()
        return list(_parts(formula, parse(formula), table))
    except InputError as error:
        raise InputError(
            "bad-constraint", "In the condition {text}: {cause}", text=formula.strip(), cause=error.message
        ) from error


def range_constraint(variable: Variable, allowed: Sequence[str]) -> Constraint:
    """For a column that is not set directly: a response, or one that a step makes."""
    name = variable.name
    if variable.kind is Kind.CATEGORY:
        labels = [variable.levels[code] for code in label_codes(variable, allowed)]

        def is_other(table: Table) -> FloatArray:
            column = table.column(name)
            return np.array([*(float(level not in labels) for level in column.levels), np.nan])[column.codes]

        return Constraint(f"{quoted(name)} = {' | '.join(labels)}", (name,), is_other)
    low, high = ends_of(variable, allowed, -np.inf, np.inf)

    def beyond(table: Table) -> FloatArray:
        values = table.column(name).values
        return values - values.clip(low, high)

    ends = [show_value(end, variable.kind, ()) if np.isfinite(end) else "" for end in (low, high)]
    text = f"{quoted(name)} = {ends[0]}" if low == high else " ≤ ".join(filter(None, (ends[0], quoted(name), ends[1])))
    return Constraint(text, (name,), beyond, low == high)


def _parts(formula: str, node: Node, table: Table) -> Iterator[Constraint]:
    is_call = node.data == "call"
    name = unicodedata.normalize("NFKC", node.children[0]).upper() if is_call else ""
    if node.data == "bracket" or (name == "AND" and all(part.data != "run" for part in node.children[1:])):
        for part in node.children[is_call:]:
            yield from _parts(formula, part, table)
        return
    text = formula[node.meta.start_pos : node.meta.end_pos]
    references = references_of(text, table)

    def value(part: Node, rows: Table) -> Values:
        return evaluate(formula[part.meta.start_pos : part.meta.end_pos], references, rows)

    def unmet(rows: Table) -> FloatArray:
        return np.broadcast_to(1 - value(node, rows).as_truth(), len(rows))

    if not np.isin(np.nan_to_num(value(node, table).read_as(Kind.NUMBER)), (0, 1)).all():
        raise InputError("no-comparison", "It must compare two things, as in [water] / [cement] <= 0.5.")
    if node.data != "comparison" or any(value(side, table).kind is not Kind.NUMBER for side in node.children[::2]):
        yield Constraint(text, columns_in(references), unmet)
        return
    left, sign, right = node.children

    def difference(rows: Table) -> FloatArray:
        return np.broadcast_to(value(left, rows).as_numbers() - value(right, rows).as_numbers(), len(rows))

    if unicodedata.normalize("NFKC", sign) in ("=", "=="):
        yield Constraint(text, columns_in(references), difference, True)
    else:
        yield Constraint(text, columns_in(references), lambda rows: unmet(rows) * (abs(difference(rows)) + _HAIR))
