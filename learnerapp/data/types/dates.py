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
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)(?:[-/](\d\d)|年(\d\d?)月)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<=/)\d\d|(?<=\d\d.\d\d.)\d\d)")
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"[-/ ,]+(?P<year>[12]\d{3}|\d\d)"
_NAMED = (
    re.compile(rf"(?:[a-z]+, )?{_ORDINAL}[-/. ]+(?P<month>[a-z]+)\.?{_YEAR}"),
    re.compile(rf"(?:[a-z]+, )?(?P<month>[a-z]+)[-/. ]+{_ORDINAL}{_YEAR}"),
    re.compile(r"(?P<day>)(?P<month>[a-z]+)[-. ]+(?P<year>(?:19|20)\d\d)"),
)
_STANDARD = re.compile(r"[12]\d{3}-\d\d-\d\d(?: (?!00:00:00)\d\d:\d\d:\d\d)?", re.ASCII)


def read_date(text: str, month_first: bool = False) -> float:
    """NaN where the text is not a date. A time with a zone becomes UTC."""
    day, seconds = _split(text)
    return _read_day(day, month_first) + seconds / SECONDS_A_DAY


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
    if match := _YEAR_MONTH.fullmatch(text):
        return _days(int(match[1]), int(match[2] or match[3]), 1)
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
