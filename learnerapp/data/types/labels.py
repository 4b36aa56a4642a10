"""Users' labels: trimming, ordering, and telling which are nearly the same."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import IntArray
from learnerapp.data.types.numerals import NumberForm, read_number

FORMULA_STARTS = ("=", "+", "-", "@")

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u2060\ufeff"))
_GUARDED = tuple("'" + start for start in FORMULA_STARTS)
_DIGIT_RUN = re.compile(r"([0-9]{1,30})")
_MOST_SORTED_WITH_CARE = 20_000


def trim(text: str) -> str:
    """A cell without padding, invisible marks, or the apostrophe that keeps a spreadsheet from running it."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    text = text.strip()
    # In '-1' it is one of a pair of quotation marks.
    return text[1:] if text.startswith(_GUARDED) and not (len(text) > 3 and text.endswith("'")) else text


def trim_all(texts: Sequence[str]) -> list[str]:
    joined = "".join(texts)
    is_plain = joined.isascii() and "\0" not in joined and "'" not in joined
    return list(map(str.strip if is_plain else trim, texts))


def natural_order(labels: Sequence[str], among: IntArray) -> list[int]:
    """Those indices of `labels` in order: numbers by value, then words with S2 before S10."""
    ordered = sorted(among.tolist(), key=labels.__getitem__)
    if len(ordered) > _MOST_SORTED_WITH_CARE:
        # So many labels are identifiers, which length alone puts in natural order.
        return sorted(ordered, key=list(map(len, labels)).__getitem__)
    return sorted(ordered, key=lambda index: _natural_key(labels[index]))


def fold(text: str) -> str:
    """What is left of a name or label when letter case, width, spacing and a final period are ignored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".").removesuffix("。")


def twins_among(labels: Iterable[str]) -> list[tuple[str, ...]]:
    groups = defaultdict(list)
    for label in labels:
        groups[fold(label)].append(label)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def twin_notices(column: str, labels: tuple[str, ...]) -> list[Message]:
    twins = twins_among(labels) if len(labels) <= _MOST_SORTED_WITH_CARE else []
    if not twins:
        return []
    return [
        message(
            "near-twins",
            "In “{column}”, these labels are nearly the same and were kept apart: {labels}. "
            "Merge them if they mean the same thing.",
            column=column,
            labels=listing(" / ".join(group) for group in twins),
        )
    ]


def _natural_key(label: str) -> tuple[float, list[str | int]]:
    value, form = read_number(label)
    parts = _DIGIT_RUN.split(label.casefold())
    return (
        value if form <= NumberForm.BOUND else float("inf"),
        [int(part) if index % 2 else part for index, part in enumerate(parts)],
    )
