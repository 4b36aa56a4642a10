"""Dates as people type them, read as days since 1970."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.table import SECONDS_A_DAY

EXCEL_1970 = 25_569
"""The serial number that spreadsheets give to 1 January 1970."""

_FEWEST_STEPS = 4
_EPOCH = date(1970, 1, 1).toordinal()
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
_MONTH_NUMBERS = {name[:length]: number for number, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)}
_TIME = re.compile(
    r"(?:[T ]|, |(?<=日))(?P<early>[上下]午)? ?(?P<h>[01]?\d|2[0-4]):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?P<late>[AaPp][Mm])? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<minutes>\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"([12]\d{3})(?:[-/.]| ?年 ?)(\d\d?)(?:[-/.]| ?月 ?)(\d\d?) ?[日号]?")
# Without a day, only likely years are taken, so that codes such as 1204-07 stay codes.
_LIKELY_YEAR = r"(?P<year>(?:1[6-9]|20)\d\d)"
_MONTHLY = (
    re.compile(rf"{_LIKELY_YEAR}(?:[-/](?=\d\d)|[- ]?m| ?年 ?(?=.*月))(?P<month>\d\d?) ?(?:月份?)?"),
    re.compile(rf"(?P<month>\d\d)[-/]{_LIKELY_YEAR}"),
)
_QUARTERLY = (
    re.compile(rf"{_LIKELY_YEAR}[-/_:. 年]*(?:q|第?(?=.季))(?P<quarter>[1-4一二三四])(?:季度?)?"),
    re.compile(rf"q(?P<quarter>[1-4])[-/_ ]*{_LIKELY_YEAR}"),
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<=/)\d\d|(?<=\d\d.\d\d.)\d\d)")
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"[-/ ,]+(?P<year>[12]\d{3}|\d\d)"
_NAMED = (
    re.compile(rf"(?:[a-z]+, )?{_ORDINAL}[-/. ]+(?P<month>[a-z]+)\.?{_YEAR}"),
    re.compile(rf"(?:[a-z]+, )?(?P<month>[a-z]+)[-/. ]+{_ORDINAL}{_YEAR}"),
    re.compile(r"(?P<day>)(?P<month>[a-z]+)[-/., ]+(?P<year>(?:1[6-9]|20)\d\d)"),
    re.compile(rf"{_LIKELY_YEAR}[-/. ]+(?P<month>[a-z]+)\.?(?:[-/ ]+{_ORDINAL})?"),
)
_STANDARD = re.compile(r"[12]\d{3}-\d\d-\d\d(?: (?!00:00:00)\d\d:\d\d:\d\d)?", re.ASCII)


def read_date(text: str, month_first: bool = False) -> float:
    """NaN where the text is not a date. A time with a zone becomes UTC."""
    day, seconds = _split(text)
    return _read_day(day, month_first) + seconds / SECONDS_A_DAY


def is_date(text: str) -> bool:
    return not (math.isnan(read_date(text)) and math.isnan(read_date(text, True)))


def read_dates(texts: Sequence[str], month_first: bool) -> tuple[FloatArray, BoolArray]:
    """The dates, and which of them were written in the form in which they are shown."""
    standard = np.fromiter(map(bool, map(_STANDARD.fullmatch, texts)), dtype=bool, count=len(texts))
    days = np.full(len(texts), np.nan)
    # NumPy refuses the lot over one impossible date; they are then read one by one.
    with suppress(ValueError):
        days[standard] = days_of(np.array(texts, dtype=object)[standard].astype("datetime64[s]"))
    rest = np.flatnonzero(np.isnan(days))
    days[rest] = [read_date(texts[index], month_first) for index in rest.tolist()]
    return days, standard & ~np.isnan(days)


def order_evidence(texts: Sequence[str]) -> tuple[bool | None, str]:
    """Whether these dates show that the month comes first, and one that could be read both ways, if any."""
    votes, doubtful = 0, ""
    for match in filter(None, map(_YEAR_LAST.match, texts)):
        first, second = int(match[1]), int(match[3])
        votes += (second > 12) - (first > 12)
        if first != second and max(first, second) <= 12:
            doubtful = doubtful or match[0]
    return (votes > 0 if votes else None), doubtful


def order_by_spacing(texts: Sequence[str]) -> bool | None:
    """Whether the month comes first, if one order gives evenly spaced dates and the other is far from it."""
    days = {match[0] for match in map(_YEAR_LAST.match, texts) if match}
    steps = {}
    for month_first in (False, True):
        dates = np.unique([read_date(text, month_first) for text in days])
        steps[month_first] = np.diff(dates[~np.isnan(dates)])
    if min(map(len, steps.values())) < _FEWEST_STEPS:
        return None
    steps = {month_first: own / own.min() for month_first, own in steps.items()}
    for month_first, own in steps.items():
        # Months differ in length, and a few may be missing.
        is_even = np.mean(own < 1.15) >= 0.7 and own.max() < 7
        if is_even and steps[not month_first].max() > 4 * own.max():
            return month_first
    return None


def days_of(moments: np.ndarray) -> FloatArray:
    """From datetime64 of any unit."""
    return (moments.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def moments_of(days: FloatArray) -> np.ndarray:
    """To datetime64, to the millisecond."""
    return np.round(days * (SECONDS_A_DAY * 1000)).astype("datetime64[ms]")


def days_from_numbers(numbers: FloatArray) -> FloatArray:
    """Numbers that are meant as dates: years, spreadsheet serial numbers, 20240131, or Unix seconds."""
    days = np.where((numbers >= 3000) & (numbers < 100_000), numbers - EXCEL_1970, np.nan)
    days = np.where((numbers >= 1e8) & (numbers < 1e10), numbers / SECONDS_A_DAY, days)
    stamps = np.where((numbers >= 1000) & (numbers < 3000), numbers.clip(0, 3000) * 10_000 + 101, numbers)
    rows = np.flatnonzero((stamps >= 1e7) & (stamps < 3e7) & (numbers == np.floor(numbers)))
    distinct, inverse = np.unique(stamps[rows].astype(np.int64), return_inverse=True)
    days[rows] = np.array([_days(n // 10_000, n // 100 % 100, n % 100) for n in distinct.tolist()])[inverse]
    return days


def _split(text: str) -> tuple[str, float]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    time = _TIME.search(text) if ":" in text else None
    if time is None:
        return text, 0.0
    hours = int(time["h"])
    if half := (time["early"] or time["late"] or "").lower():
        hours = hours % 12 + (12 if half in ("pm", "下午") else 0)
    minutes = hours * 60 + int(time["m"])
    if zone := time["zone"]:
        minutes -= int(zone) * 60 + int(zone[0] + (time["minutes"] or "0"))
    return text[: time.start()].rstrip(), minutes * 60 + float((time["s"] or "0").replace(",", "."))


@lru_cache(maxsize=4096)
def _read_day(text: str, month_first: bool) -> float:
    if match := _YEAR_FIRST.fullmatch(text):
        return _days(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_LAST.fullmatch(text):
        month, day = (match[1], match[3]) if month_first else (match[3], match[1])
        return _days(int(match[4]), int(month), int(day))
    for pattern in _MONTHLY:
        if match := pattern.fullmatch(text.lower()):
            return _days(int(match["year"]), int(match["month"]), 1)
    for pattern in _QUARTERLY:
        if match := pattern.fullmatch(text.lower()):
            return _days(int(match["year"]), 3 * int(unicodedata.numeric(match["quarter"])) - 2, 1)
    for pattern in _NAMED:
        if match := pattern.fullmatch(text.lower()):
            return _days(int(match["year"]), _MONTH_NUMBERS.get(match["month"], 0), int(match["day"] or 1))
    return math.nan


def _days(year: int, month: int, day: int) -> float:
    if year < 100:
        year += 2000 if year < 50 else 1900
    try:
        return float(date(year, month, day).toordinal() - _EPOCH)
    except ValueError:
        return math.nan
