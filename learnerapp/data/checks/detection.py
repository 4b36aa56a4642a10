"""Results below the detection limit, which are low values and no gaps."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.steps.not_detected import NotDetected, letters_of
from learnerapp.data.steps.recode import Recode
from learnerapp.data.table import Kind
from learnerapp.data.types.numerals import NOT_DETECTED

_EITHER = "nd"
"""Not detected, or not determined."""


def not_detected(case: Case) -> Iterator[Proposal]:
    for column in case.columns(NotDetected):
        if column.kind is not Kind.NUMBER or not column.has_spellings:
            continue
        marks = [mark for mark in column.gap_marks() if not case.quotes(column, [mark])]
        if not marks or np.isnan(column.values).all():
            continue
        names = (column.name,)
        if mark := next(filter(NOT_DETECTED.fullmatch, marks), None):
            evidence = message(
                "not-detected",
                "In {columns}, results that were not detected, such as {mark}, were given half of the column's "
                "smallest value.",
                columns=column.name,
                mark=mark,
            )
            yield Proposal(repair("not-detected", evidence, names), {"on": Remedy((NotDetected(names),))})
        if mark := next((mark for mark in marks if letters_of(mark) == _EITHER), None):
            question = message(
                "maybe-not-detected",
                "In {columns}, does {mark} mean “not detected” or “not determined”?",
                columns=column.name,
                mark=mark,
            )
            options = {
                "not-detected": message("nd-low", "Not detected: half of the smallest value"),
                "not-determined": message("nd-gap", "Not determined: a gap"),
            }
            remedies = {
                "not-detected": Remedy((NotDetected(names, "n.d."),)),
                "not-determined": Remedy((Recode(names, {m: None for m in marks if letters_of(m) == _EITHER}),)),
            }
            yield Proposal(Doubt("nd", question, options, names), remedies)
