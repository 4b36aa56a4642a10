"""Sentences, lists and numbers as a paper writes them, in English and in Chinese."""

import math
import re
from collections.abc import Iterable

from learnerapp.common.i18n import _, current_language, joined
from learnerapp.common.units import show_p

MINUS, FIXED_SPACE = "−", "\u00a0"
SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"

_RAISED = str.maketrans("-0123456789", SUPERSCRIPTS)
_SCIENTIFIC = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e\+?(-?)0*(\d+)(?![\w.])")
_NEGATIVE = re.compile(r"(?<![\w.%)])-(?=\d)")
_SURNAMES = re.compile(
    "Bayes|Brier|Chebyshev|Cohen|Euclid|Gauss|Gini|Hamming|Kruskal|Mahalanobis|Mat[teé]|Minkowski|Pearson|Spearman"
)


def is_chinese() -> bool:
    return current_language() == "zh_CN"


def fill(template: str, **values: object) -> str:
    """As str.format(). In Chinese, a value has a space beside it just where a Latin word meets a Chinese one."""
    pieces = re.split(r"\{(\w+)\}", template)
    texts = [str(values[piece]) if index % 2 else piece for index, piece in enumerate(pieces)]
    return joined(texts)


def prose(sentences: Iterable[str]) -> str:
    return ("" if is_chinese() else " ").join(filter(None, sentences))


def clauses(texts: Iterable[str]) -> str:
    return ("；" if is_chinese() else "; ").join(texts)


def series(items: Iterable[object], most: int = 30) -> str:
    """As in "a, b and c". A longer one says how many there are."""
    texts, comma = [str(item) for item in items], "、" if is_chinese() else ", "
    if len(texts) > most:
        shown = comma.join(texts[: max(3, most // 3)])
        return fill(_("{items} and others ({count} in all)"), items=shown, count=len(texts))
    if len(texts) < 2:
        return "".join(texts)
    return fill(_("{items} and {last}"), items=comma.join(texts[:-1]), last=texts[-1])


def in_sentence(label: str, titled: bool = False) -> str:
    """One of the app's own labels without its capital, unless that belongs to a name or an abbreviation."""
    if titled:
        return " ".join(map(in_sentence, label.split(" ")))
    is_word = re.match(r"[A-Z][a-z]+\b", label) and not _SURNAMES.match(label)
    return label[0].lower() + label[1:] if is_word else label


def typeset_numbers(text: str) -> str:
    """With true minus signs and powers of ten, neither of which a line can break. Not for users' text."""

    def power(found: re.Match[str]) -> str:
        return f"{found[1]}{FIXED_SPACE}×{FIXED_SPACE}10{(found[2] + found[3]).translate(_RAISED)}"

    return _NEGATIVE.sub(MINUS, _SCIENTIFIC.sub(power, text))


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, but with all those before the point."""
    return typeset_numbers(f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:z.{digits}g}")


def span(low: str, high: str) -> str:
    """A dash beside a minus sign would be misread."""
    joint = "～" if is_chinese() else " to " if re.search(f"[-{MINUS}×e]", low + high) else "–"
    return typeset_numbers(low + joint + high)


def p_value(value: float) -> str:
    """For a table's cell."""
    return "" if math.isnan(value) else show_p(value)


def count_and_share(count: int, total: int) -> str:
    text = _("1 observation ({share})") if count == 1 else _("{count} observations ({share})")
    return fill(text, count=f"{count:,}", share=f"{count / total:.1%}")


def settings_list(settings: Iterable[tuple[str, str]]) -> str:
    """Of the app's own labels, with their values."""
    return clauses(fill(_("{name} = {value}"), name=in_sentence(name), value=value) for name, value in settings)
