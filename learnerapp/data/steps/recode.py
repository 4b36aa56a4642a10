"""Merging and renaming labels, and turning codes into gaps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, listing
from learnerapp.common.records import saved_as
from learnerapp.data.arrays import ranked
from learnerapp.data.steps.base import ColumnStep, Effect, Entry, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.editing import is_label, value_as, with_values
from learnerapp.data.types.keys import meaning
from learnerapp.data.types.numerals import NumberForm, read_number
from learnerapp.data.types.retyping import convert


@saved_as("recode-step")
@dataclass(frozen=True, eq=False)
class Recode(ColumnStep):
    id, title, icon, help = HEADINGS["recode"]
    outdates = ("near-twins",)

    map: Mapping[str, str | None] = argument(Entry.NEW_VALUES, N_("Replace"))
    """Old to new; None is a gap."""

    @property
    def effect(self) -> Effect:
        old = set(map(meaning, self.map))
        chained = any(new is not None and meaning(new) in old for key, new in self.map.items() if new != key)
        return Effect.COLUMNS if chained else Effect.REPAIR

    def bound(self, table: Table) -> Self:
        if not self.map:
            raise InputError("nothing-to-recode", "Give at least one value to replace.")
        return super().bound(table)

    def change(self, column: Column, notices: list[Message]) -> Column:
        # All cells are found first, so that a to b and b to c does not turn a into c.
        news = list(dict.fromkeys(self.map.values()))
        choice, changed = self._choices(column, news), column
        rows = np.flatnonzero(choice >= 0)
        used, places = ranked(choice[rows].astype(np.int64))
        texts = [news[place] for place in used.tolist()]
        # Numbers that come before the first label are written as numbers, so that 2.50 joins 2.5.
        first = next((place for place, text in enumerate(texts) if is_label(column, text)), len(texts))
        for start, stop in ((0, first), (first, len(texts))):
            if (own := (places >= start) & (places < stop)).any():
                changed = with_values(changed, rows[own], texts[start:stop], places[own] - start)
        scored = changed.levels and all(read_number(level)[1] is NumberForm.PLAIN for level in changed.levels)
        # Words that have all been given numbers, such as low 1 and high 2, are meant as a quantity.
        if scored and any(read_number(level)[1] > NumberForm.CODE for level in column.levels):
            return convert(changed, Kind.NUMBER)[0]
        return changed

    def describe(self) -> str:
        pairs = (f"{old} → {_('(gap)') if new is None else new}" for old, new in self.map.items())
        return _("In {columns}: {changes}").format(columns=self.listed, changes=listing(pairs))

    def _choices(self, column: Column, news: list[str | None]) -> NDArray[np.int32]:
        """By row, the place of its new value, or -1."""
        numbered = {new: place for place, new in enumerate(news)}
        places = {old: numbered[new] for old, new in self.map.items()}
        cells = cells_of(column)
        # 7 finds 007, unless the column has a 7 of its own.
        texts = set(cells.texts)
        alike = {meaning(old): place for old, place in places.items() if old not in texts}
        by_text = [places.get(text, alike.get(meaning(text), -1) if alike else -1) for text in cells.texts]
        choice = np.array([*by_text, -1], np.int32)[cells.codes] if texts else np.full(len(cells), -1, np.int32)
        for old, place in places.items():
            if column.kind is not Kind.CATEGORY:
                choice[column.values == value_as(column.kind, old)] = place
            if not old:
                choice[np.isnan(column.values) & (choice < 0)] = place
        return choice
