"""Repairing new cells of a kind that the training column did not have, so that no step exists for them."""

import math

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.numerals import NOT_DETECTED
from learnerapp.data.types.units import NAMED_UNIT, ratio, read_quantity

_LARGEST_FRACTION = 1.5


def mend(column: Column, values: FloatArray, trained: Variable) -> tuple[FloatArray, list[tuple[Message, BoolArray]]]:
    """The values that were meant, and a note for the rows in which that is a judgment."""
    if (
        trained.kind is not Kind.NUMBER
        or not trained.mended
        or not (column.has_spellings or column.levels or trained.percent)
    ):
        return values, []
    cells = cells_of(column)
    meant, (is_low, has_sign) = np.full(len(cells.texts) + 1, np.nan), np.zeros((2, len(cells.texts) + 1), bool)
    gaps = np.isnan(values)
    for code in np.unique(cells.codes[gaps & (cells.codes >= 0)]).tolist():
        is_low[code] = bool(NOT_DETECTED.fullmatch(cells.texts[code]))
        meant[code] = min(trained.low, trained.low / 2) if is_low[code] else _quantity(cells.texts[code], trained)
    values = np.where(gaps, meant[cells.codes], values)
    has_sign[:-1] = [text.endswith(("%", "％")) for text in cells.texts]
    signed, top = has_sign[cells.codes], 2 * trained.high
    if trained.percent:
        factor, rescaled = 0.01, ~signed & (values > top) & (values / 100 <= top) & (values / 100 >= trained.low / 2)
    else:
        is_fraction = column.unit != "%" and trained.high > _LARGEST_FRACTION
        factor, rescaled = 100, signed & is_fraction & (values * 100 <= top)
    low = message(
        "new-not-detected",
        "“{column}” is “{value}”, which was taken as half of the smallest training value.",
        column=column.name,
    )
    scaled = message(
        "new-percentage",
        "“{column}” is “{value}”, which was put on the training scale as a percentage.",
        column=column.name,
    )
    return np.where(rescaled, values * factor, values), [(low, gaps & is_low[cells.codes]), (scaled, rescaled)]


def _quantity(text: str, trained: Variable) -> float:
    """33.2±0.1, or a number in a unit that converts to the column's."""
    named = NAMED_UNIT.fullmatch(trained.name)
    own = trained.unit or (named[1] if named else "")
    parts = read_quantity(text)
    total = sum(value * (ratio(unit, own) if unit else 1) for value, unit in parts)
    return float(f"{total:.15g}") if parts and not trained.percent else math.nan
