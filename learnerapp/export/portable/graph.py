"""A computation as a graph of a few operations on matrices, written much as it would be in NumPy.

A value has a fixed number of columns, and either a row for each row of the input or one row that stands for all.
Indices count from 0. Where the languages differ, the caller keeps away: minimum(), maximum() and smallest() are given
no NaN, and log(), sqrt() and ** nothing that has a complex result.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from itertools import count
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

TOP = -1
"""The scope of what lies in no loop."""
_BLOCK_CELLS, _FEWEST_ROWS, _NARROW = 2**16, 32, 128

Operand: TypeAlias = "Value | NDArray[Any] | float"


class Type(IntEnum):
    TRUTH = 0
    INDEX = 1
    NUMBER = 2


def _operator(op: str, least: Type, swapped: bool = False, gives: Type | None = None) -> Callable[..., "Value"]:
    def apply(first: Operand, second: Operand) -> "Value":
        return _elementwise(op, (second, first) if swapped else (first, second), least, gives)

    return apply


@dataclass(frozen=True, eq=False, repr=False)
class Value:
    op: str
    arguments: tuple["Value", ...]
    type: Type
    width: int
    per_row: bool
    detail: Any = None
    """A constant's array, or a loop's Loop."""
    loops: frozenset[int] = frozenset()
    """The ids of the loops whose variables it depends on."""
    serial: int = field(default_factory=count().__next__)

    # So that an array on the left of an operator leaves the work to this class.
    __array_ufunc__ = None
    __add__ = __radd__ = _operator("add", Type.INDEX)
    __mul__ = __rmul__ = _operator("multiply", Type.INDEX)
    __sub__, __rsub__ = _operator("subtract", Type.INDEX), _operator("subtract", Type.INDEX, True)
    __truediv__, __rtruediv__ = _operator("divide", Type.NUMBER), _operator("divide", Type.NUMBER, True)
    __pow__, __rpow__ = _operator("power", Type.NUMBER), _operator("power", Type.NUMBER, True)
    __lt__, __gt__ = (_operator("less", Type.INDEX, swapped, Type.TRUTH) for swapped in (False, True))
    __le__, __ge__ = (_operator("at_most", Type.INDEX, swapped, Type.TRUTH) for swapped in (False, True))
    __and__, __or__ = _operator("and", Type.TRUTH), _operator("or", Type.TRUTH)

    def __invert__(self) -> "Value":
        return _elementwise("not", [self], Type.TRUTH)

    def __neg__(self) -> "Value":
        return self * -1

    def __abs__(self) -> "Value":
        return _function("abs", self)

    def __matmul__(self, matrix: NDArray[Any]) -> "Value":
        """A vector counts as a column."""
        right = constant(np.asarray(matrix, np.float64).reshape(self.width, -1))
        return _node("matmul", (cast(self, Type.NUMBER), right), Type.NUMBER, right.width)

    def __getitem__(self, columns: "Value | NDArray[Any] | slice | int") -> "Value":
        """Those columns, the same ones of every row."""
        if isinstance(columns, Value):
            return _node("columns", (self, cast(columns, Type.INDEX)), self.type, columns.width)
        places = np.atleast_1d(np.arange(self.width)[columns])
        return self if np.array_equal(places, np.arange(self.width)) else self[constant(places)]

    def sum(self) -> "Value":
        """Of each row, as are max() and min()."""
        return _node("sum", (cast(self, Type.NUMBER),), Type.NUMBER, 1)

    def max(self) -> "Value":
        return _node("largest", (cast(self, Type.NUMBER),), Type.NUMBER, 1)

    def min(self) -> "Value":
        return -(-self).max()


@dataclass(frozen=True, eq=False)
class Loop:
    """The loop's node has two arguments: what it starts from, and what its body makes of `variable`."""

    id: int
    size: int
    """How often it repeats, or how many rows a block has."""
    variable: Value
    counter: Value | None = None


_loop_ids = count()
_known: WeakValueDictionary[Hashable, Value] = WeakValueDictionary()
"""Equal work is done once, and an array that several members of a model hold is stored once."""


def _node(op: str, arguments: Sequence[Value], type: Type, width: int) -> Value:
    loops = frozenset[int]().union(*(each.loops for each in arguments))
    made = Value(op, tuple(arguments), type, width, any(each.per_row for each in arguments), loops=loops)
    return _known.setdefault((op, type, width, *(each.serial for each in arguments)), made)


def source(width: int) -> Value:
    """The input."""
    return Value("input", (), Type.NUMBER, width, True)


def constant(given: Operand) -> Value:
    """A vector counts as a row."""
    if isinstance(given, Value):
        return given
    array = np.atleast_2d(given)
    type = Type.NUMBER if array.dtype.kind == "f" else Type.INDEX
    array = np.ascontiguousarray(array, np.float64 if type is Type.NUMBER else np.int64)
    key = type, array.shape, hashlib.sha256(array.tobytes()).digest()
    return _known.setdefault(key, Value("constant", (), type, array.shape[1], False, array))


def cast(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if type is Type.TRUTH:
        return value > 0
    if value.op == "constant":
        return constant(value.detail.astype(np.float64 if type is Type.NUMBER else np.int64))
    return _node("cast", (value,), type, value.width)


def _elementwise(op: str, operands: Sequence[Operand], least: Type, gives: Type | None = None) -> Value:
    values = list(map(constant, operands))
    type = least if least is Type.TRUTH else max(least, *(each.type for each in values))
    (width,) = np.broadcast_shapes(*((each.width,) for each in values))
    return _node(op, [cast(each, type) for each in values], type if gives is None else gives, width)


def _function(op: str, x: Operand, gives: Type = Type.NUMBER) -> Value:
    return _elementwise(op, [x], Type.NUMBER, gives)


exp, log, sqrt = partial(_function, "exp"), partial(_function, "log"), partial(_function, "sqrt")
sin, cos, tanh = partial(_function, "sin"), partial(_function, "cos"), partial(_function, "tanh")
floor, is_nan = partial(_function, "floor"), partial(_function, "is_nan", gives=Type.TRUTH)
minimum, maximum = _operator("minimum", Type.INDEX), _operator("maximum", Type.INDEX)
equal = _operator("equal", Type.INDEX, gives=Type.TRUTH)
mod = _operator("remainder", Type.NUMBER)
"""With the sign of the dividend."""


def where(condition: Operand, then: Operand, otherwise: Operand) -> Value:
    test, first, second = cast(constant(condition), Type.TRUTH), constant(then), constant(otherwise)
    type = max(Type.INDEX, first.type, second.type)
    width = max(test.width, first.width, second.width)
    return _node("where", (test, cast(first, type), cast(second, type)), type, width)


def spread(value: Operand, rows: Value) -> Value:
    """With a row for each of those of `rows`."""
    value = constant(value)
    return value if value.per_row else value + is_nan(rows[0]) * 0


def join(parts: Iterable[Value]) -> Value:
    """Side by side."""
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    whole = parts[0].arguments[:1]
    if all(p.op == "columns" and p.arguments[:1] == whole and p.arguments[1].op == "constant" for p in parts):
        return whole[0][np.concatenate([part.arguments[1].detail[0] for part in parts])]
    if rows := next((part for part in parts if part.per_row), None):
        parts = [spread(part, rows) for part in parts]
    return _node("join", [cast(part, Type.NUMBER) for part in parts], Type.NUMBER, sum(part.width for part in parts))


def look_up(table: NDArray[Any], index: Value) -> Value:
    """table.flat[index]"""
    flat = constant(np.ravel(table))
    return _node("look_up", (flat, cast(index, Type.INDEX)), flat.type, index.width)


def row_of(table: NDArray[Any], index: Value) -> Value:
    """table[index], for one column of indices."""
    rows = constant(table)
    return _node("rows", (rows, cast(index, Type.INDEX)), rows.type, rows.width)


def pick(x: Value, columns: Value) -> Value:
    """From each row, its own choice of columns."""
    return _node("pick", (x, cast(spread(columns, x), Type.INDEX)), x.type, columns.width)


def smallest(x: Value, how_many: int) -> Value:
    """The columns of each row's smallest values, ascending. Of equal values the earlier comes first."""
    return _node("smallest", (cast(x, Type.NUMBER),), Type.INDEX, how_many)


def fill_down(column: Value) -> Value:
    """Each NaN takes the value above it. No other operation looks beyond its row."""
    return _node("fill_down", (cast(column, Type.NUMBER),), Type.NUMBER, 1)


def repeat(times: int, start: Value, body: Callable[[Value, Value], Value]) -> Value:
    """for counter in range(times): state = body(state, counter). `start` has the state's type and shape."""
    if not times:
        return start
    id = next(_loop_ids)
    state = Value("variable", (), start.type, start.width, start.per_row, loops=frozenset({id}))
    counter = Value("variable", (), Type.INDEX, 1, False, loops=frozenset({id}))
    result = body(state, counter)
    assert (result.type, result.width, result.per_row) == (start.type, start.width, start.per_row)
    return _loop("repeat", Loop(id, times, state, counter), start, result)


def by_blocks(function: Callable[[Value], Value], x: Value) -> Value:
    """function(x), for some rows at a time where that saves memory. It must get at the rows through its argument."""
    id = next(_loop_ids)
    block = Value("variable", (), x.type, x.width, True, loops=frozenset({id}))
    result = cast(function(block), Type.NUMBER)
    inside = _reached([result], lambda value: value.arguments[:1] if value.op == "blocks" else value.arguments)
    widest = max(value.width for value in inside if value.per_row)
    if widest <= max(_NARROW, x.width):
        return function(x)
    return _loop("blocks", Loop(id, max(_BLOCK_CELLS // widest, _FEWEST_ROWS), block), x, result)


def _loop(op: str, loop: Loop, start: Value, result: Value) -> Value:
    outer = (start.loops | result.loops) - {loop.id}
    return Value(op, (start, result), result.type, result.width, result.per_row, loop, outer)


def _reached(outputs: Iterable[Value], arguments: Callable[[Value], Iterable[Value]]) -> set[Value]:
    found, waiting = set[Value](), list(outputs)
    while waiting:
        if (value := waiting.pop()) not in found:
            found.add(value)
            waiting += arguments(value)
    return found


def schedule(outputs: Iterable[Value]) -> dict[int, list[Value]]:
    """By the id of a loop, or TOP, the values to work out there, in order. Each lies as far outside as it can."""
    scopes = defaultdict[int, list[Value]](list)
    for value in sorted(_reached(outputs, lambda value: value.arguments), key=lambda value: value.serial):
        if value.op not in ("variable", "input"):
            scopes[max(value.loops, default=TOP)].append(value)
    return scopes


def narrowest(array: NDArray[Any]) -> NDArray[Any]:
    """A constant in the smallest type that holds it exactly, for storing."""
    with np.errstate(invalid="ignore", over="ignore"):
        copies = (array.astype(type) for type in (np.int8, np.int16, np.int32, np.float32))
        return next((copy for copy in copies if np.array_equal(copy, array, equal_nan=True)), array)
