"""Telling which names and labels mean the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.dates import read_date
from learnerapp.data.types.labels import FORMULA_STARTS, fold
from learnerapp.data.types.numerals import NumberForm, read_number


def meaning(label: str) -> Hashable:
    """The same for labels that a spreadsheet turns into one another: 007 and 7, 1.0 and 1, TRUE and true and 1."""
    value, form = read_number(label)
    if form <= NumberForm.CODE:
        return Decimal(label) if form is NumberForm.CODE else value
    if label.lower() in ("true", "false"):
        return float(label.lower() == "true")
    if label.startswith("'") and label[1:].startswith(FORMULA_STARTS):
        # Models of version 0.1 know the label '-1' as -1'.
        return label[1:]
    day = read_date(label)
    return label if np.isnan(day) else (Kind.DATE, day)


def unique_by(key: Callable[[str], Hashable], texts: Iterable[str]) -> dict[Hashable, str]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return {shared: group[0] for shared, group in groups.items() if len(group) == 1}


def find_column(table: Table, name: str) -> Column:
    """By its exact name, or else as the only one that differs in letter case, width or spacing."""
    return table.column(name if name in table else unique_by(fold, table.names).get(fold(name), name))


def match_labels(labels: Sequence[str], known: Sequence[str]) -> IntArray:
    """For each label, the index of the known one that it is, or that it alone can mean; or -1."""
    position = {label: index for index, label in enumerate(known)}
    found = np.array([position.get(label, -1) for label in labels], np.int64)
    if (found >= 0).all():
        return found
    by_meaning, by_fold = unique_by(meaning, known), unique_by(fold, known)
    # Where the known labels tell AA from Aa, aa is a third label and not a slip.
    by_fold = by_fold if len(by_fold) == len(known) else {}
    for index in np.flatnonzero(found < 0).tolist():
        label = by_meaning.get(meaning(labels[index])) or by_fold.get(fold(labels[index]))
        found[index] = -1 if label is None else position[label]
    return found
