"""Working a formula out for every row of a table. It sees one row at a time, so it learns nothing across folds."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing
from learnerapp.data.formulas.functions import ANY, FUNCTIONS
from learnerapp.data.formulas.operators import arithmetic, compare, joined
from learnerapp.data.formulas.syntax import fault_at, parse, quoted, unquoted
from learnerapp.data.formulas.values import Values, numbers, texts
from learnerapp.data.table import Table
from learnerapp.data.types.keys import find_column

References = Mapping[str, tuple[str, ...]]
"""By its text in the formula, the columns of each reference. A run keeps them, in whatever order a new file has."""

Node = Any
"""Lark's Tree, which is not imported until a formula is read."""


def references_of(formula: str, table: Table) -> References:
    found = {}
    for node in parse(formula).iter_subtrees_topdown():
        if node.data in ("column", "run"):
            with _located(formula, node):
                ends = [find_column(table, unquoted(str(token))).name for token in node.children]
            if node.data == "run":
                first, last = sorted(map(table.names.index, ends))
                ends = list(table.names[first : last + 1])
            found[_key(node)] = tuple(ends)
    return found


def columns_in(references: References) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in references.values() for name in names))


def evaluate(formula: str, references: References, table: Table) -> Values:
    with np.errstate(all="ignore"):
        return _Evaluator(formula, references, table).value(parse(formula))


def _key(node: Node) -> str:
    return ":".join(node.children)


@contextmanager
def _located(formula: str, node: Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.message.id == "bad-formula":
            raise
        raise fault_at(formula, node.meta.start_pos, error.message) from error


class _Evaluator:
    """A method for each rule of the grammar."""

    def __init__(self, formula: str, references: References, table: Table) -> None:
        self._formula, self._references, self._table = formula, references, table

    def value(self, node: Node) -> Values:
        with _located(self._formula, node):
            found: Values = getattr(self, f"_{node.data}")(*node.children)
        return found

    def _number(self, token: str) -> Values:
        return numbers(float(unicodedata.normalize("NFKC", token).replace("。", ".")))

    def _text(self, token: str) -> Values:
        return texts(np.zeros(1, np.int64), [token[1:-1].replace('""', '"')])

    def _columns(self, key: str) -> list[Values]:
        return [Values(self._table.column(name)) for name in self._references.get(key) or [key]]

    def _column(self, token: str) -> Values:
        return self._columns(token)[0]

    def _run(self, first: str, last: str) -> Values:
        takers = [name for name, function in FUNCTIONS.items() if function.most == ANY]
        raise InputError(
            "misplaced-run", "A run of columns can only stand inside: {functions}.", functions=listing(takers, 10)
        )

    def _word(self, word: str) -> Values:
        if word.upper() in ("TRUE", "FALSE"):
            return numbers(word.upper() == "TRUE")
        raise InputError(
            "bare-word",
            "Put a column in square brackets, as in {column}, and a text in quotation marks, as in {text}.",
            text=f'"{word}"',
            column=quoted(str(word)),
        )

    def _bracket(self, inside: Node) -> Values:
        return self.value(inside)

    def _percent(self, number: Node, sign: str) -> Values:
        return numbers(self.value(number).as_numbers() / 100)

    def _signed(self, *parts: Node) -> Values:
        *signs, operand = parts
        negative = sum(sign.type == "MINUS" for sign in signs) % 2
        if negative and operand.data == "power":
            raise InputError("minus-power", "Excel and MATLAB read -x^2 differently. Write -(x^2) or (-x)^2.")
        return numbers(self.value(operand).as_numbers() * (-1 if negative else 1))

    def _sum(self, first: Node, *rest: Node) -> Values:
        result = self.value(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            result = arithmetic(sign.type, result, self.value(operand))
        return result

    _product = _power = _sum

    def _joining(self, *parts: Node) -> Values:
        return joined(*map(self.value, parts[::2]))

    def _comparison(self, left: Node, sign: str, right: Node) -> Values:
        return compare(sign, self.value(left), self.value(right))

    def _call(self, word: str, *nodes: Node) -> Values:
        name = unicodedata.normalize("NFKC", word).upper()
        if name == "LOG":
            raise InputError("ambiguous-log", "LOG means base 10 in Excel and base e in MATLAB. Write LN or LOG10.")
        if name not in FUNCTIONS:
            raise InputError(
                "unknown-function",
                "There is no function {name}. Choose from: {choices}.",
                name=str(word),
                choices=listing(get_close_matches(name, FUNCTIONS) or FUNCTIONS, 40),
            )
        function = FUNCTIONS[name]
        if not function.fewest <= len(nodes) <= function.most:
            raise InputError("argument-count", "{name} is used like this: {usage}.", name=name, usage=function.usage)
        arguments = []
        for node in nodes:
            arguments += (
                self._columns(_key(node)) if node.data == "run" and function.most == ANY else [self.value(node)]
            )
        return function.compute(*arguments)
