"""Signs, in a column's name or type, that it is the one to predict."""

import re
from collections.abc import Sequence

from learnerapp.data.arrays import has_fractions
from learnerapp.data.table import Kind, Table

_PLAIN = re.compile(
    r"(class |target |true )?(target|label|outcome|response)s?( (class|value|variable))?|dependent variable"
    r"|标签|类别标签|目标|目标值|目标变量|因变量|响应|响应值|结局"
)
_USUAL = re.compile(
    r"class|result|diagnosis|survived|churn|(.* )?(yield|outcome|label)"
    r"|类别|分类|结果|诊断|.*(产率|收率|结局|标签)|(诊断|分类)结果"
)
_QUESTION = re.compile(r".*是否.+")
_UNIT = re.compile(r"\s*[(（\[/].*")
_MANY_MEASUREMENTS, _MOST_LABELS = 10, 10


def telling_names(names: Sequence[str]) -> list[str]:
    """The likeliest first. Of two that say as much, that is the later one."""
    words = {name: _words(name) for name in reversed(names)}
    questions = [name for name, own in words.items() if _QUESTION.fullmatch(own)]
    # Beside an x, y is a coordinate.
    letter = [] if "x" in words.values() else [name for name, own in words.items() if own == "y"]
    hinted = [*letter, *(name for name in questions if name == names[-1])]
    return [
        *(name for name, own in words.items() if _PLAIN.fullmatch(own)),
        *(name for name, own in words.items() if name in hinted or _USUAL.fullmatch(own)),
        # Several questions are a questionnaire's predictors.
        *(questions if len(questions) == 1 else ()),
    ]


def lone_label(table: Table) -> list[str]:
    """The only column of a few labels, where it stands before many measurements."""
    labels = [
        c for c in table.columns if c.kind is Kind.CATEGORY and len(c.levels) <= min(_MOST_LABELS, len(table) / 3)
    ]
    if len(labels) != 1:
        return []
    place = table.names.index(labels[0].name)
    after = table.columns[place + 1 :]
    if place > 1 or len(after) < _MANY_MEASUREMENTS or any(column.kind is not Kind.NUMBER for column in after):
        return []
    # Whole numbers at the end may be the labels, or a score; and a measurement after counts is what they explain.
    measured = [has_fractions(column.values) for column in after[-_MANY_MEASUREMENTS:]]
    return [labels[0].name] if measured[-1] and 2 * sum(measured) > len(measured) else []


def _words(name: str) -> str:
    """In lower case, without a unit."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _UNIT.sub("", name))
    return re.sub(r"[\W_]+", " ", spaced).strip().casefold()
