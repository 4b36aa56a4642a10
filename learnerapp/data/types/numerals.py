"""Numbers as people type them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import filterfalse, islice

import numpy as np

from learnerapp.common.types import FloatArray, IntArray


class NumberForm(IntEnum):
    """What a cell's text turned out to be. The value gives back all that was typed only for PLAIN."""

    PLAIN = 0
    STYLED = 1
    """12%, ¥5, (3.5)"""
    CODE = 2
    """007, or more digits than a float holds."""
    BOUND = 3
    CLOCK = 4
    GAP = 5
    WORD = 6


NOT_DETECTED = re.compile(
    r"[<＜] ?(?:l?lo[dq]|[mr]?dl|m?ql)|b\.?d\.?l\.?|blo?q|blod|not? detect(?:ed|able)|non-?detect(?:ed)?"
    r"|undetect(?:ed|able)|below (?:l?lo[dq]|detection(?: limit)?|(?:the )?limit of detection)"
    r"|未检[出到]|未检测[出到]|(?:低于|[<＜])(?:检[出测]|定量)限|[痕微]量|traces?"
    r"|(?:n\.?d\.?|未检出) ?[(（] ?[<＜] ?[\d.,]+[)）]",
    re.IGNORECASE,
)
_GAP = re.compile(
    r"[-–—_?./\\*]*|#+|n[./]?[ad]\.?|nan|nat|null|none|nil|missing|<(?:na|missing|undefined)>|[-+]?(?:inf|infinity|∞)"
    rf"|无|空|缺失?|未测|{NOT_DETECTED.pattern}",
    re.IGNORECASE,
)
SHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|[A-Z/0_]+!)")
_CURRENCY = r"(?:[$€£¥₩₹₽元]|US\$|R\$|RMB|CNY|USD|EUR)"
# Units with no multiples, so that dropping them cannot mix grams with kilograms.
_SOLE_UNIT = r"(?:[年岁]|°C)"
_NUMBER = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥⩽⩾])? ?(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>-)?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:(?:[eEdD](?=[-+])|[eE]| ?[x×*] ?10\^)(?P<power>[-+]?\d{1,3}))?"
    rf" ?(?P<after>[%‰]|{_CURRENCY}|{_SOLE_UNIT})?(?P<trailing>-)?(?(open)\))",
    re.ASCII,
)
_DIGITS = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+)(?:[{mark}](\d*))?") for mark, group in (".,", ",.")
}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PERCENTAGES = re.compile(r"(?:-?[0-9]{1,20}+(?:\.[0-9]++)?+%\n?+)++")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SIGNS = str.maketrans("−–’。", "--'.")
_POWERS = {"%": -2, "‰": -3}
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻]+")
_BATCH = 64
MOST_EXACT_DIGITS = 15


def read_number(text: str, decimal: str = ".") -> tuple[float, NumberForm]:
    """The value of a trimmed cell, or NaN. `decimal` settles only spellings that can be read both ways, like 1,234."""
    if (decimal == "." or "." not in text) and "_" not in text:
        try:
            value = float(text)
        except ValueError:
            pass
        else:
            if not math.isfinite(value):
                return math.nan, NumberForm.GAP
            is_code = text.isdigit() and (len(text) > MOST_EXACT_DIGITS or (text[0] == "0" and len(text) > 1))
            return value, NumberForm.CODE if is_code else NumberForm.PLAIN
    text = narrow(text)
    if match := _NUMBER.fullmatch(text):
        return _value_of(match, decimal)
    if match := _CLOCK.fullmatch(text):
        return int(match[1]) + int(match[2]) / 60 + float(match[3] or 0) / 3600, NumberForm.CLOCK
    is_gap = _GAP.fullmatch(text) or SHEET_ERROR.fullmatch(text)
    return math.nan, NumberForm.GAP if is_gap else NumberForm.WORD


def read_numbers(texts: Sequence[str], decimal: str) -> tuple[FloatArray, IntArray]:
    """The value and the Form of each, quickly where they are plain."""
    values = np.full(len(texts), np.nan)
    forms = np.zeros(len(texts), dtype=np.int64)
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        joined = "".join(batch)
        if "_" not in joined and (decimal == "." or "." not in joined):
            with suppress(ValueError):
                if joined.count("%") == len(batch) and _PERCENTAGES.fullmatch(lines := "\n".join(batch)):
                    values[start : start + _BATCH] = list(map(float, lines.replace("%", "e-2").split("\n")))
                    forms[start : start + _BATCH] = NumberForm.STYLED
                else:
                    values[start : start + _BATCH] = list(map(float, batch))
    # A whole number may be a code such as 007.
    for index in np.flatnonzero(~(values > np.floor(values)) & (forms == NumberForm.PLAIN)).tolist():
        values[index], forms[index] = read_number(texts[index], decimal)
    return values, forms


def decimal_evidence(texts: Iterable[str]) -> tuple[str | None, list[str]]:
    """The decimal mark that these cells show, if any does, and the cells that could be read both ways."""
    votes, doubtful = decimal_votes(texts)
    return (votes.most_common(1)[0][0] if votes else None), doubtful


def telling_sample(texts: Sequence[str], count: int) -> list[str]:
    """The first so many, and some later ones that may show the decimal mark."""
    marked = (text for text in islice(texts, count, None) if "," in text or "." in text)
    return [*texts[:count], *islice(filterfalse(_EITHER_WAY.fullmatch, marked), count // 10)]


def decimal_votes(texts: Iterable[str]) -> tuple[Counter[str], list[str]]:
    votes: Counter[str] = Counter()
    doubtful = []
    for text in texts:
        if match := _NUMBER.fullmatch(narrow(text)):
            if _EITHER_WAY.fullmatch(digits := match["digits"]):
                doubtful.append(text)
            elif len(marks := [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits)]) == 1:
                votes[marks[0]] += 1
    return votes, doubtful


def number_text(value: float) -> str:
    """The shortest text that gives the value back exactly; a gap is empty."""
    return "" if value != value else repr(value + 0.0).removesuffix(".0")


def narrow(text: str) -> str:
    if text.isascii():
        return text
    # Marked as a power first, or normalizing would turn 10³ into 103.
    return unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", text)).translate(_SIGNS)


def _value_of(match: re.Match[str], decimal: str) -> tuple[float, NumberForm]:
    other = "," if decimal == "." else "."
    digits = _DIGITS[decimal].fullmatch(match["digits"]) or _DIGITS[other].fullmatch(match["digits"])
    if digits is None:
        return math.nan, NumberForm.WORD
    whole = digits[1] if digits[1].isdigit() else re.sub(r"\D", "", digits[1])
    power = int(match["power"] or 0) + _POWERS.get(match["after"], 0)
    value = float(f"0{whole}.{digits[2] or 0}e{power}")
    if not math.isfinite(value):
        return math.nan, NumberForm.GAP
    if match["sign"] == "-" or match["inner"] or match["trailing"] or match["open"]:
        value = -value
    if match["bound"]:
        return value, NumberForm.BOUND
    return value, NumberForm.STYLED if any(match.group("before", "after", "open", "trailing")) else NumberForm.PLAIN
