"""The quantities, in the table's own units, of which a model's prepared columns are weighted sums."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.base import Curve
from learnerapp.learn.preprocessing.clipping import Clipping
from learnerapp.learn.preprocessing.encoding import Encoding
from learnerapp.learn.preprocessing.power import Power
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.preprocessing.spectrum import Spectrum

_ARITHMETIC = re.compile(r"^[(\[]?[-+−.,]*\d|^(e|π|pi|inf|nan)$|[+*×^=<>−]|\s[-/]|[-/][\s\d]", re.IGNORECASE)


def one_line(text: str) -> str:
    return " ".join(text.split())


def symbol(name: str) -> str:
    """A column's name for use among numbers: in quotes, if any of it could be read as arithmetic."""
    name = one_line(name)
    return f"“{name}”" if _ARITHMETIC.search(unicodedata.normalize("NFKC", name)) else name


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number, a date in days since 1970 or a corrected channel; or the bin or the curve of one of these."""

    predictor: int
    variable: Variable
    fill: float
    """NaN where a gap has no one value."""
    edges: FloatArray | None
    spectrum: Spectrum | None
    curve: Curve | None
    column: int
    """Its place in the curve."""

    @property
    def subject(self) -> str:
        """What a rule compares with a number."""
        name = one_line(self.variable.name)
        return corrected_name(self.spectrum, name) if self.spectrum else symbol(name)

    @property
    def number(self) -> str:
        """What a curve is applied to."""
        return _("days({column})").format(column=self.subject) if self.variable.kind is Kind.DATE else self.subject

    @property
    def name(self) -> str:
        if self.edges is not None:
            return _("bin({column})").format(column=self.subject)
        if self.curve is None:
            return self.number
        names = {Power: _("power({column})"), Clipping: _("clip({column})")}
        return names.get(type(self.curve), _("normal({column})")).format(column=self.number)

    @property
    def largest(self) -> float:
        """About the most that it can be, in either sign."""
        if self.edges is not None:
            return len(self.edges)
        ends = np.array([self.variable.low, self.variable.high])
        if self.spectrum:
            ends = np.array([-1, 1]) * (
                len(self.spectrum.positions) ** 0.5 if self.spectrum.standardize else abs(ends).max()
            )
        return float(abs(self.curve.forward(self.column, ends) if self.curve else ends).max())


@dataclass(frozen=True, eq=False)
class Level:
    """1 where a category has this level, or one of the rare levels that were pooled in it, and otherwise 0."""

    predictor: int
    variable: Variable
    encoding: Encoding
    slot: int
    largest = 1.0

    @property
    def members(self) -> list[str]:
        return [self.variable.levels[index] for index in np.flatnonzero(self.encoding.slots[:-1] == self.slot)]

    @property
    def label(self) -> str:
        return _("(empty)") if self.is_gap else one_line(listing(self.members, 3))

    @property
    def is_gap(self) -> bool:
        return self.encoding.marks_gaps and self.slot == self.encoding.gap_slot

    @property
    def name(self) -> str:
        if self.encoding.of_number and not self.is_gap:
            return f"[{symbol(self.variable.name)} ≠ {_('(empty)')}]"
        return f"[{symbol(self.variable.name)} = {self.label}]"


Factor = Quantity | Level


def quantities(preparation: Preparation, predictors: tuple[Variable, ...]) -> list[Quantity]:
    form = preparation.linear_form()
    corrections = (step for step in form.treatments if isinstance(step, Spectrum))
    spectra = {place: step for step in corrections for place in range(step.start, step.stop)}
    found = []
    for column, place in enumerate(form.places.tolist()):
        index, spectrum = int(preparation.numeric[place]), spectra.get(place)
        fill = np.nan if spectrum else float(form.fill[column])
        edges = None if form.edges is None else form.edges[column][np.isfinite(form.edges[column])]
        straight = isinstance(form.curve, Power) and form.curve.powers[column] == 1
        found.append(
            Quantity(index, predictors[index], fill, edges, spectrum, None if straight else form.curve, column)
        )
    return found


def spectra_of(preparation: Preparation) -> list[Spectrum]:
    return [step for step in preparation.steps if isinstance(step, Spectrum)]


def corrected_name(spectrum: Spectrum, channel: str) -> str:
    name = f"SNV({channel})" if spectrum.standardize else channel if spectrum.reference is None else f"MSC({channel})"
    return f"D{spectrum.derivative}({name})" if spectrum.derivative else name


def levels(preparation: Preparation, predictors: tuple[Variable, ...]) -> list[Level]:
    """One for each prepared 0/1 column, in order. Slot 0 is a category's reference."""
    return [
        Level(encoding.predictor, predictors[encoding.predictor], encoding, slot)
        for encoding in preparation.encodings
        for slot in range(encoding.width)
    ]


def gappy_predictors(dataset: Dataset) -> set[int]:
    return set(np.flatnonzero(np.isnan(dataset.x).any(axis=0)).tolist())


def component_name(index: int) -> str:
    return f"PC{index + 1}"
