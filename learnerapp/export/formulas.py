"""A linear model as two rows of a spreadsheet: headings, then an example row with its formulas."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import message
from learnerapp.common.types import IntArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.data.types.dates import EXCEL_1970
from learnerapp.data.types.numerals import NumberForm, number_text, read_number
from learnerapp.explain.factors import Factor, Level, Quantity
from learnerapp.explain.linear_equation import Equation, Meaning
from learnerapp.export.definitions import Made
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.preprocessing.power import Power

LONGEST_FORMULA = 8192
_MOST_COLUMNS, _MOST_CHOICES = 16_384, 254
_LONGEST_INLINE = 200
_LITERAL_PIECES = re.compile(r"[\x00-\x1f]|[^\x00-\x1f]{1,120}")
"""Excel takes 255 UTF-16 units between quotes, and a workbook cannot hold control characters in a formula."""


@dataclass(frozen=True, eq=False)
class FormulaSheet:
    inputs: tuple[Variable, ...]
    """The first columns, named by their headings."""
    example: tuple[float, ...]
    """A value of each input, as a dataset holds it."""
    formulas: tuple[tuple[str, str], ...]
    """The heading of each further column, and its formula for row 2."""


def formula_sheet(equation: Equation, dataset: Dataset, seen: IntArray, decision: Decision, made: Made) -> FormulaSheet:
    """Raises InputError where Excel cannot hold the model or repeat its preparation."""
    sheet = _Sheet(equation, dataset, made)
    sums = [sheet.sum_of(output) for output in range(len(equation.names))]
    if equation.meaning is Meaning.QUANTITY:
        prediction = f"{equation.factor:.15G}*EXP({sums[0]})" if equation.factor else sums[0]
    else:
        classes = [dataset.classes[index] for index in seen]
        scores = _scores(sheet, equation, sums, classes)
        prediction = _chosen_class(sheet, scores, dataset.classes, seen, decision)
    sheet.add(f"predicted_{dataset.response.name}", prediction)
    inputs = tuple(
        replace(dataset.predictors[index], name=sheet.headings[place]) for place, index in enumerate(sheet.inputs)
    )
    formulas = tuple(zip(sheet.headings, sheet.cells, strict=True))[len(inputs) :]
    return FormulaSheet(inputs, tuple(dataset.x[0, list(sheet.inputs)].tolist()), formulas)


class _Sheet:
    def __init__(self, equation: Equation, dataset: Dataset, made: Made) -> None:
        self._polynomial = polynomial = equation.polynomial
        used = sorted({index for term in polynomial.terms for index in term})
        self.headings: list[str] = []
        self.cells: list[str] = []
        self.inputs = {}
        for predictor in sorted({polynomial.factors[index].predictor for index in used}):
            name = dataset.predictors[predictor].name
            self.inputs[predictor] = self._append(_heading(name, [*made.get(name, {}).values()]), "")
        self._factors = {index: self._factor(polynomial.factors[index]) for index in used}

    def add(self, heading: str, formula: str) -> str:
        """A new column. Gives its cell's address."""
        return self._append(heading, "=" + formula)

    def sum_of(self, output: int) -> str:
        values = self._polynomial.coefficients[:, output].tolist()
        return self.total(
            "*".join([f"{value:+.15G}", *(self._factors[index] for index in term)])
            for term, value in zip(self._polynomial.terms, values, strict=True)
            if value
        )

    def total(self, signed_parts: Iterable[str]) -> str:
        """Their sum. What one formula cannot hold is carried over from a column of its own."""
        formula = ""
        for part in signed_parts:
            if len(formula) + len(part) > LONGEST_FORMULA // 2 and formula:
                formula = self.add(_("Subtotal"), formula.removeprefix("+"))
            formula += part
        return formula.removeprefix("+") or "0"

    def _append(self, heading: str, cell: str) -> str:
        _require_fit(len(cell.encode("utf-16-le")) // 2 <= LONGEST_FORMULA and len(self.cells) < _MOST_COLUMNS)
        self.headings.append(heading)
        self.cells.append(cell)
        letters, number = "", len(self.cells)
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}2"

    def _factor(self, factor: Factor) -> str:
        cell = self.inputs[factor.predictor]
        formula = _level(factor, cell) if isinstance(factor, Level) else self._quantity(factor, cell)
        return formula if len(formula) <= _LONGEST_INLINE else self.add(factor.name, f"1*{formula}")

    def _quantity(self, quantity: Quantity, cell: str) -> str:
        number = f"{cell}-{EXCEL_1970}" if quantity.variable.kind is Kind.DATE else cell
        if step := quantity.spectrum or (None if isinstance(quantity.curve, Power) else quantity.curve):
            raise InputError(
                "step-without-formula",
                "There is no Excel formula, because “{step}” was applied to the predictors. Use Predict instead.",
                step=message("label", step.name),
            )
        filled = f"IF(ISNUMBER({cell}),{number},{'NA()' if np.isnan(quantity.fill) else f'{quantity.fill:.15G}'})"
        if isinstance(quantity.curve, Power):
            return self._power(quantity, quantity.curve, filled)
        if quantity.edges is None:
            return filled
        filled = self.add(_("{column}, filled").format(column=quantity.variable.name), filled)
        # Excel keeps 15 digits. Where that rounds an edge up, a value equal to the result lies above the true edge.
        steps = (f"({filled}{'>=' if float(f'{e:.15G}') > e else '>'}{e:.15G})" for e in quantity.edges.tolist())
        return f"({'+'.join(steps) or 0})"

    def _power(self, quantity: Quantity, curve: Power, number: str) -> str:
        center, scale, power = (float(array[quantity.column]) for array in (curve.center, curve.scale, curve.powers))
        heading = _("{column}, scaled").format(column=quantity.variable.name)
        z = self.add(heading, f"({number}{-center:+.15G})/{scale:.15G}")

        def side(base: str, exponent: float) -> str:
            return f"(POWER({base},{exponent:.15G})-1)/({exponent:.15G})" if exponent else f"LN({base})"

        return self.add(quantity.name, f"IF({z}>=0,{side(f'1+{z}', power)},-{side(f'1-{z}', 2 - power)})")


def _heading(name: str, steps: Sequence[str]) -> str:
    """It says what to put under it, where that is not the file's own column."""
    if len(steps) == 1 and steps[0].startswith(f"{name} = "):
        return steps[0]
    return _("{step}, after: {steps}").format(step=name, steps="; ".join(steps)) if steps else name


def _level(level: Level, cell: str) -> str:
    """The level that takes unknown labels is told by being none of the others."""
    if level.encoding.of_number:
        return f"NOT(ISNUMBER({cell}))" if level.is_gap else f"ISNUMBER({cell})"
    slots, labels = level.encoding.slots, level.variable.levels
    fallback = level.slot == slots[-1]
    named = [labels[index] for index in np.flatnonzero((slots[:-1] == level.slot) != fallback)]
    spellings = [*named, *sorted({retyped for label in named for retyped in _retyped(label)} - set(labels))]
    gaps = [mark for mark in ("", "?", "--", "N/A") if mark not in labels]
    spellings += gaps if (level.slot == level.encoding.gap_slot) != fallback else []
    _require_fit(len(spellings) <= _MOST_CHOICES)
    tests = [f"EXACT(TRIM({cell}),{_literal(re.sub(' +', ' ', spelling))})" for spelling in spellings] or ["FALSE"]
    either = tests[0] if len(tests) == 1 else f"OR({','.join(tests)})"
    return f"NOT({either})" if fallback else either


def _retyped(label: str) -> tuple[str, ...]:
    """Pasted with its own format, 007 becomes 7, and true becomes TRUE in Excel and 1 in LibreOffice."""
    value, form = read_number(label)
    if form <= NumberForm.CODE and abs(value) < 1e15:
        return (number_text(value),)
    return {"true": ("TRUE", "1"), "false": ("FALSE", "0")}.get(label.lower(), ())


def _scores(sheet: _Sheet, equation: Equation, formulas: list[str], classes: list[str]) -> list[str]:
    """Adds a column for each class, as in the app's own predictions."""
    if equation.meaning is not Meaning.SCORES:
        sums = [sheet.add(name, formula) for name, formula in zip(equation.names, formulas, strict=True)]
        formulas = _shares(sums) if equation.meaning is Meaning.LOG_ODDS else _hinge_scores(sums, len(classes))
    return [sheet.add(f"score_{name}", formula) for name, formula in zip(classes, formulas, strict=True)]


def _shares(sums: list[str]) -> list[str]:
    span = f"{sums[0]}:{sums[-1]}"
    return [f"EXP({cell}-MAX({span}))/SUMPRODUCT(EXP({span}-MAX({span})))" for cell in sums]


def _hinge_scores(margins: list[str], classes: int) -> list[str]:
    losses: list[list[str]] = [[] for _class in range(classes)]
    for (earlier, later), cell in zip(combinations(range(classes), 2), margins, strict=True):
        losses[earlier].append(f"MAX(1+{cell},0)")
        losses[later].append(f"MAX(1-{cell},0)")
    return [f"-({'+'.join(own)})/{2 * (classes - 1)}" for own in losses]


def _chosen_class(sheet: _Sheet, scores: list[str], classes: Sequence[str], seen: IntArray, decision: Decision) -> str:
    _require_fit(len(classes) <= _MOST_CHOICES)
    labels = [_literal(name) for name in classes]
    if decision.threshold is not None:
        positive, threshold = decision.positive, np.clip(decision.threshold, -1e300, 1e300)
        return f"IF({scores[positive]}>={threshold:.15G},{labels[positive]},{labels[1 - positive]})"
    if decision.costs is None or not decision.probabilities:
        best, cells, labels = "MAX", scores, [labels[index] for index in seen]
    else:
        costs = [
            sheet.total(f"{cost:+.15G}*{score}" for cost, score in zip(column, scores, strict=True) if cost)
            for column in decision.costs[seen].T.tolist()
        ]
        heading = _("Expected cost of {name}")
        cells = [sheet.add(heading.format(name=name), cost) for name, cost in zip(classes, costs, strict=True)]
        best = "MIN"
    span = f"{cells[0]}:{cells[-1]}"
    return f"CHOOSE(MATCH({best}({span}),{span},0),{','.join(labels)})"


def _literal(text: str) -> str:
    pieces = (
        f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"'
        for piece in _LITERAL_PIECES.findall(text)
    )
    return "&".join(pieces) or '""'


def _require_fit(fits: bool) -> None:
    if not fits:
        raise InputError("too-large-for-formulas", "This model is too large to be written as Excel formulas.")
