"""Checks look at one column at a time. What they find for several columns is shown, and done, as one."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from learnerapp.common.messages import listing
from learnerapp.data.doubts import Doubt
from learnerapp.data.steps.base import ColumnStep, Step


def merged_doubts(doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    """Those of one id whose text lists {columns} become one, with the first's examples."""
    groups: dict[Hashable, list[Doubt]] = defaultdict(list)
    for place, doubt in enumerate(doubts):
        is_single = doubt.columns == (doubt.text.arguments.get("columns"),)
        groups[(doubt.id, doubt.text.id) if is_single else place].append(doubt)
    merged = []
    for first, *others in groups.values():
        if others:
            columns = tuple(dict.fromkeys(doubt.columns[0] for doubt in (first, *others)))
            text = replace(first.text, arguments={**first.text.arguments, "columns": listing(columns)})
            first = replace(first, columns=columns, text=text)
        merged.append(first)
    return tuple(merged)


def merged_steps(steps: Iterable[Step]) -> list[Step]:
    """Those that differ only in their columns become one."""
    groups: dict[Hashable, list[Step]] = defaultdict(list)
    for place, step in enumerate(steps):
        groups[repr(replace(step, columns=())) if isinstance(step, ColumnStep) else place].append(step)
    return [
        replace(group[0], columns=tuple(name for step in group for name in step.sources()))
        if isinstance(group[0], ColumnStep)
        else group[0]
        for group in groups.values()
    ]
