"""Labels that are meant to be one, and labels that are meant to be none."""

import re
import unicodedata
from collections.abc import Iterator

from learnerapp.common.messages import listing, message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.gap_codes import NO_CLASS
from learnerapp.data.steps.recode import Recode
from learnerapp.data.types.labels import fold
from learnerapp.data.types.retyping import near_twins

_MOST_LABELS = 20_000
_SHORT_WORDS = {"no", "ok", "ja", "sí", "up", "on", "hi", "lo"}
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")


def letter_case(case: Case) -> Iterator[Proposal]:
    """Words that differ by letter case are one. Short codes such as AA, Aa and aa are not words."""
    for column in case.table.columns:
        if not 1 < len(column.levels) <= _MOST_LABELS or not (twins := near_twins(column)):
            continue
        groups = [group for group in twins if _are_one(group)]
        quoted = case.quoted(column)
        changes = {label: group[0] for group in groups for label in group[1:] if label not in quoted}
        if changes and not case.reads_as_text(column):
            evidence = message(
                "labels-merged",
                "In {columns}, labels that are nearly the same were merged, such as {labels}.",
                columns=column.name,
                labels=listing(" / ".join(group) for group in groups),
            )
            names = (column.name,)
            yield Proposal(repair("same-labels", evidence, names), {"on": Remedy((Recode(names, changes),))})


def unknown_classes(case: Case) -> Iterator[Proposal]:
    """NA in a response is a gap, unless it could be North America."""
    assert case.setup is not None
    for column in case.table.columns:
        if column.name not in case.setup.targets:
            continue
        meant = {"Na", *(new for step in case.steps_on(column, Recode) for new in step.map.values())}
        marks = [level for level in column.levels if fold(level) in NO_CLASS and level not in meant]
        others = [level for level in column.levels if level not in marks]
        if not marks:
            continue
        names, remedy = (column.name,), Remedy((Recode((column.name,), dict.fromkeys(marks)),))
        are_codes = marks == ["NA"] and all(re.fullmatch("[A-Z]{2,4}", level) for level in others)
        if len(others) > 1 and not (
            are_codes and any(len(level) == 2 and level not in ("NO", "OK") for level in others)
        ):
            evidence = message(
                "unknown-class",
                "In the response “{column}”, {mark} was read as a gap and not as a class.",
                column=column.name,
                mark=listing(marks),
            )
            yield Proposal(repair(f"na:{column.name}", evidence, names), {"on": remedy})
        else:
            question = message(
                "maybe-unknown-class",
                "In the response “{column}”, is {mark} a class, or does it mean that the class is unknown?",
                column=column.name,
                mark=listing(marks),
            )
            options = {"class": message("na-class", "A class"), "gap": message("na-gap", "Unknown: a gap")}
            yield Proposal(Doubt(f"na:{column.name}", question, options, names), {"gap": remedy})


def _are_one(labels: tuple[str, ...]) -> bool:
    if len({"".join(unicodedata.normalize("NFKC", label).split()).rstrip(".。") for label in labels}) == 1:
        return True
    word = fold(labels[0])
    if _GENOTYPE.fullmatch(word) or (sum(map(str.isalpha, word)) < 3 and word not in _SHORT_WORDS):
        return False
    are_usual = all(label in (label.lower(), label.upper(), label.title(), label.capitalize()) for label in labels)
    return are_usual or (len(word) > 4 and not any(map(str.isdigit, word)))
