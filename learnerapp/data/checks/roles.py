"""Which column to predict, by which task, and which columns would only mislead a model."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.problem import Setup
from learnerapp.data.table import SOURCE_OF_ROWS, Column, Kind, Table

MOST_NUMERIC_CLASSES = 10

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_KEY_NAME = re.compile(r"(?:^| )(?:id|uid|uuid|identifier)$|^id |编号|学号|工号|编码|证号|[^a-z]id$")
_COUNTER_NAME = re.compile(
    r"^(?:(?:row|record|sample|serial|case|subject|patient|specimen|obs|observation|run|item|s(?= ?n)) ?)?"
    r"(?:no|nr|num|number|index|idx|code|name|names)?$|^unnamed|序号|行号|样[本品]号?$|号码"
)
_TIME_NAME = re.compile(
    r"\b(?:year|yr|month|week|day|date|hour|hr|minute|min|second|sec|time|timestamp|t|quarter|period|cycle|epoch|step)s?\b"
    r"|[年月周日天秒]|时间|小时|分钟|季度"
)
_QUANTITY_NAME = re.compile(
    r"\b(?:temp|temperature|age|dose|weight|mass|height|length|width|depth|size|area|volume|pressure|speed|rpm|load"
    r"|conc|concentration|count|score|price|cost|income|salary|distance|angle|voltage|current|power|frequency"
    r"|wavelength|humidity|kg|mg|mm|cm|nm|ml)s?\b|[度量率龄压速径积数长宽高重价]"
)
# Chance repeats that whole-number measurements of this spread would have; with none at all, they were handed out.
_TELLING_REPEATS = 7


@dataclass(frozen=True)
class Suggestion:
    setup: Setup
    left_out: dict[str, Message]
    """The reason, by column name."""


def suggest(table: Table, response: str | None = None, task: Task | None = None) -> Suggestion:
    return suggest_for(table, {_last_usable(table).name if response is None else response: task})


def suggest_for(table: Table, responses: Mapping[str, Task | None]) -> Suggestion:
    """For any number of responses, none included. A task of None is to be suggested."""
    tasks = {name: task or suggest_task(table.column(name)) for name, task in responses.items()}
    response, task = next(iter(tasks.items()), (None, Task.REGRESSION))
    targets = [table.column(name) for name in tasks]
    others = [column for column in table.columns if column.name not in tasks]
    left_out = {column.name: reason for column in others if (reason := reason_to_leave_out(column, task))}
    filled = [name for name, reason in left_out.items() if reason.id != "empty-column"]
    if tasks and len(left_out) == len(others) and len(filled) == 1:
        del left_out[filled[0]]
    left_out |= {c.name: reason for c in others if (reason := made_from_response(c, targets) or _akin(c, targets))}
    predictors = tuple(column.name for column in others if column.name not in left_out)
    several = tuple(tasks.items()) if len(tasks) > 1 else ()
    return Suggestion(Setup(response, task, predictors, responses=several), left_out)


def made_from_response(column: Column, responses: Iterable[Column]) -> Message | None:
    """Why a column can never be a predictor, if steps have tied it to a response."""
    for response in responses:
        if response.ancestry[0] in column.ancestry or column.ancestry[0] in response.ancestry:
            return message(
                "made-from-response",
                "“{column}” is no predictor, because it or the response “{response}” was worked out from the other.",
                column=column.name,
                response=response.name,
            )
    return None


def _akin(column: Column, responses: Iterable[Column]) -> Message | None:
    for response in responses:
        if not set(column.ancestry).isdisjoint(response.ancestry):
            return message(
                "akin-to-response",
                "“{column}” was left out because it and the response “{response}” were worked out from one column.",
                column=column.name,
                response=response.name,
            )
    return None


def suggest_task(response: Column) -> Task:
    if response.kind is Kind.CATEGORY:
        return Task.CLASSIFICATION
    values = _present(response)
    distinct = np.unique(values)
    repeated = len(distinct) <= min(MOST_NUMERIC_CLASSES, 0.75 * len(values))
    is_labels = response.kind is Kind.NUMBER and repeated and not (distinct % 1).any()
    return Task.CLASSIFICATION if is_labels else Task.REGRESSION


def reason_to_leave_out(column: Column, task: Task) -> Message | None:
    values = _present(column)
    if not len(values):
        return message("empty-column", "“{column}” was left out because it is empty.", column=column.name)
    if column.ancestry[0] == SOURCE_OF_ROWS:
        return message(
            "source-column", "“{column}” was left out because it only names each row's table.", column=column.name
        )
    if column.kind is Kind.DATE or (values != np.floor(values)).any():
        return None
    distinct = np.unique(values)
    name = " ".join(_WORD_BREAK.split(column.name)).lower().strip()
    unique = len(distinct) >= max(4, 0.95 * len(values))
    if column.kind is Kind.NUMBER and unique and _is_numbering(name, distinct, task):
        return message(
            "row-number",
            "“{column}” was left out because it looks like a row number or an identifier. A model could score well "
            "from the order of the rows alone.",
            column=column.name,
        )
    if column.kind is Kind.CATEGORY and unique:
        return message(
            "identifier",
            "“{column}” was left out because nearly every row has its own label, as with names or identifiers.",
            column=column.name,
        )
    if _KEY_NAME.search(name) and len(distinct) > MOST_NUMERIC_CLASSES:
        return message(
            "repeated-identifier",
            "“{column}” was left out because it looks like an identifier. Rows that share one are not independent, "
            "so consider validation grouped by this column.",
            column=column.name,
        )
    return None


def _is_numbering(name: str, distinct: FloatArray, task: Task) -> bool:
    if _KEY_NAME.search(name) or _COUNTER_NAME.search(name):
        return True
    if _QUANTITY_NAME.search(name) and not _TIME_NAME.search(name):
        return False
    low, high, count = float(distinct[0]), float(distinct[-1]), len(distinct)
    if task is Task.REGRESSION and (_TIME_NAME.search(name) or (low >= 1800 and high <= 2100)):
        return False
    if low < 0 or np.diff(distinct).min() > 1:
        return False
    span = high - low + 1
    return (low <= 1 and span == count) or count * count / (2 * span) >= _TELLING_REPEATS


def _last_usable(table: Table) -> Column:
    for column in reversed(table.columns):
        values = _present(column)
        varies = len(values) > 0 and values.min() < values.max()
        # A mostly empty last column holds remarks more often than labels, unless its few labels repeat.
        is_remarks = (
            column.kind is Kind.CATEGORY and 2 * len(values) < len(table) and len(values) < 3 * len(column.levels)
        )
        if (
            varies
            and column.kind is not Kind.DATE
            and not is_remarks
            and not reason_to_leave_out(column, Task.REGRESSION)
        ):
            return column
    return table.columns[-1]


def _present(column: Column) -> FloatArray:
    return column.values[~np.isnan(column.values)]
