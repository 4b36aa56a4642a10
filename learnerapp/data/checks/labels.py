"""Labels that are meant to be one."""

from collections.abc import Iterator

from learnerapp.common.messages import listing, message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import repair
from learnerapp.data.steps.recode import Recode
from learnerapp.data.types.retyping import near_twins

_SHORTEST_WORD = 3


def letter_case(case: Case) -> Iterator[Proposal]:
    """Words that differ by letter case are one. Short codes such as AA, Aa and aa are not words."""
    for column in case.table.columns:
        groups = [group for group in near_twins(column) if len(group[0]) >= _SHORTEST_WORD]
        if groups:
            evidence = message(
                "labels-merged",
                "In “{column}”, labels that are nearly the same were merged: {labels}.",
                column=column.name,
                labels=listing(" / ".join(group) for group in groups),
            )
            step = Recode((column.name,), {label: group[0] for group in groups for label in group[1:]})
            yield Proposal(repair(f"same-labels:{column.name}", evidence, (column.name,)), {"on": Remedy((step,))})
