"""A distinct name for every column."""

from collections.abc import Sequence

from learnerapp.common.messages import Message, listing, message
from learnerapp.data.types.labels import trim


def unique_names(headings: Sequence[str]) -> tuple[list[str], list[Message]]:
    """Blank headings become Column3 and repeated ones Mass_2, in every language, so that models match new tables."""
    headings = [" ".join(trim(heading).split()) for heading in headings]
    taken, seen = set(headings), dict[str, int]()
    names, invented = [], []
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"Column{position}"
        if not heading or heading in seen:
            while name in taken:
                seen[stem] = seen.get(stem, 1) + 1
                name = f"{stem}_{seen[stem]}"
            taken.add(name)
            invented.append(name)
        seen.setdefault(heading, 1)
        names.append(name)
    if not invented or not any(headings):
        return names, []
    notice = message(
        "renamed-columns", "Columns with a blank or repeated name were named: {names}.", names=listing(invented, 10)
    )
    return names, [notice]
