"""Numbers that carry a unit or an uncertainty, such as 12 kg, 33.2±0.1 and 1:01:08."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from learnerapp.data.types.numerals import NumberForm, decimal_evidence, narrow, read_number

Parts = tuple[tuple[float, str], ...]
"""Numbers with their units, to be added up, as in 1 h 30 min. A bare number has the unit ""."""

TWO_PARTS = ":"
"""The unit of a time such as 59:54, whose first part counts hours or minutes."""

_PREFIXES = {"p": 1e-12, "n": 1e-9, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "": 1.0, "k": 1e3}
_PREFIXED = ("g", "m", "L", "l", "s", "mol", "M", "Pa", "V", "A", "W", "Wh", "J", "N", "Hz", "Ω", "S", "IU", "U")
_OTHERS: dict[str, dict[str, float]] = {
    "g": {"克": 1, "毫克": 1e-3, "微克 mcg": 1e-6, "千克 公斤": 1e3, "斤": 500, "t 吨": 1e6, "lb lbs": 453.59237}
    | {"oz": 28.349523125},
    "m": {"米": 1, "cm 厘米": 1e-2, "毫米": 1e-3, "微米": 1e-6, "纳米": 1e-9, "千米 公里": 1e3, "dm": 0.1}
    | {"in inch inches": 0.0254, "ft feet": 0.3048, "mi mile miles": 1609.344},
    "L": {"升": 1, "毫升 cc cm3": 1e-3, "微升": 1e-6, "dL dl": 0.1, "cL cl": 0.01, "m3 立方米": 1e3},
    "m2": {"m2 平方米 平米": 1, "cm2": 1e-4, "mm2": 1e-6, "km2 平方公里": 1e6, "ha 公顷": 1e4, "亩": 1e4 / 15},
    "s": {"秒 sec secs second seconds": 1, "毫秒": 1e-3, "min mins minute minutes 分 分钟": 60}
    | {"h hr hrs hour hours 时 小时": 3600, "d day days 天": 86_400, "wk week weeks 周": 604_800},
    "year": {"yr yrs year years 年 岁": 1, "mo month months 个月": 1 / 12},
    "Pa": {"hPa mbar": 100, "MPa": 1e6, "GPa": 1e9, "bar": 1e5, "atm": 101_325, "mmHg": 133.322387, "psi": 6894.757},
    "Hz": {"MHz": 1e6, "GHz": 1e9},
    "W": {"MW": 1e6},
    "Ω": {"MΩ": 1e6},
    "J": {"MJ": 1e6, "cal": 4.184, "kcal": 4184},
    "%": {"%": 1e-2, "‰": 1e-3, "ppm": 1e-6, "ppb": 1e-9},
    "元": {"元": 1, "万元": 1e4, "亿元": 1e8},
    "": {"千": 1e3, "万": 1e4, "亿": 1e8},
    **{unit: {unit: 1} for unit in ("°C", "°F", "K", "°", "rpm", "dB")},
}
_SIZES: dict[str, tuple[str, float]] = {
    "": ("", 1.0),
    **{prefix + base: (base.replace("l", "L"), size) for base in _PREFIXED for prefix, size in _PREFIXES.items()},
    **{name: (base, size) for base, own in _OTHERS.items() for names, size in own.items() for name in names.split()},
}
"""By unit, what it measures and how large it is."""
_LOWERED = {"kg": "kg", "ml": "mL", "km": "km", "cm": "cm", "kpa": "kPa", "mpa": "MPa", "hz": "Hz", "khz": "kHz"}

_NUMBER = r"[<>≤≥]?=? ?[-+]?[.,]?\d(?:[\d.,]*\d)?(?:[eE][-+]?\d{1,3}| ?[x×*] ?10\^[-+]?\d{1,3})?"
_WORD = r"(?:[^\W\d_]|[°%‰])+"
_UNIT = rf"(?:{_WORD}(?:\^?-?[123](?![\d.,]))?)?(?:[/·](?:100 ?)?{_WORD}(?:\^?-?[123])?){{0,2}}"
_ONE = re.compile(rf"({_NUMBER}) ?({_UNIT})\.?")
_PART = re.compile(rf"(\d+(?:\.\d+)?) ?({_WORD}) ?")
_SEVERAL = re.compile(rf"(?:{_PART.pattern}){{2,4}}")
# Letters or stars after it mark significant differences.
_UNCERTAINTY = re.compile(
    r" ?(?:±|\+/?-) ?[\d.,]*\d(?:[eE][-+]?\d+)?(?: ?\^?(?:[a-fA-F][a-hA-H]{0,3}|\*+)$)?"
    r"|(?<=\d)(?: ?\(\d*[.,]\d+\)\**| ?\*{1,3})$"
)
NAMED_UNIT = re.compile(r".*?[(\[（/_ ]([^()\[\]（）]+)[)\]）]?")
"""The unit at the end of a column's name."""
_WEEKS_AND_DAYS = re.compile(r"(\d{1,2}) ?([wW周]) ?\+ ?([0-6]) ?[dD天]?")
_CLOCK = re.compile(r"(?:(\d{1,4}):(?=\d\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")


def read_quantity(text: str, decimal: str = ".") -> Parts:
    """Empty where the text is no quantity."""
    text = _bare(text)
    if clock := _CLOCK.fullmatch(text):
        sixtieths = int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        return ((int(clock[1]) * 3600 + sixtieths, "s"),) if clock[1] else ((sixtieths / 60, TWO_PARTS),)
    if weeks := _WEEKS_AND_DAYS.fullmatch(text):
        return ((int(weeks[1]) + int(weeks[3]) / 7, weeks[2].lower()),)
    if _SEVERAL.fullmatch(text):
        parts = tuple((float(number), _spelling(unit)) for number, unit in _PART.findall(text))
        if ratio(parts[0][1], parts[1][1]) > 1:
            return parts
    number, unit = match.groups() if (match := _ONE.fullmatch(text)) else (text, "")
    value, form = read_number(number, decimal)
    return ((value, _spelling(unit)),) if form <= NumberForm.BOUND else ()


def has_uncertainty(text: str) -> bool:
    return bool(_UNCERTAINTY.search(narrow(text)))


def decimal_among(texts: Iterable[str]) -> str | None:
    """The decimal mark that these quantities show, if any does."""
    return decimal_evidence(match[1] for text in texts if (match := _ONE.fullmatch(_bare(text))))[0]


def is_known(unit: str) -> bool:
    return all(part in _SIZES for part in unit.split("/"))


@lru_cache(maxsize=1024)
def ratio(unit: str, other: str) -> float:
    """How many of `other` make one `unit`; NaN where they measure different things."""
    if unit == TWO_PARTS:
        unit = "h" if ratio(other, "h") >= 1 else "min"
    (measure, size), (other_measure, other_size) = _size(unit), _size(_spelling(narrow(other)))
    return size / other_size if measure == other_measure else math.nan


def _size(unit: str) -> tuple[tuple[str, ...], float]:
    parts = [_SIZES.get(part, (part, 1.0)) for part in unit.split("/")]
    return tuple(measure for measure, _size in parts), parts[0][1] / math.prod(size for _measure, size in parts[1:])


def _bare(text: str) -> str:
    text = narrow(text)
    if "±" in text or "+" in text or (text.endswith((")", "*")) and _UNCERTAINTY.search(text)):
        text = _UNCERTAINTY.sub("", text, count=1).replace("(", "").replace(")", "")
    return text


@lru_cache(maxsize=1024)
def _spelling(unit: str) -> str:
    """Kg and KG are kg, but Mg is not mg."""
    parts = unit.replace("^", "").split("/")
    return "/".join(
        part if part in _SIZES else _LOWERED.get(low := part.lower(), low if len(low) > 2 and low in _SIZES else part)
        for part in parts
    )
