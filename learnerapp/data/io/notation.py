"""Typing a file's columns, and settling what their cells leave open: the decimal mark and the order of dates."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from learnerapp.common.errors import InputError
from learnerapp.common.messages import message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.conventions import Conventions
from learnerapp.data.doubts import Doubt
from learnerapp.data.io.options import DateOrder, ReadOptions
from learnerapp.data.table import Kind, Table
from learnerapp.data.types.cells import Cells
from learnerapp.data.types.columns import Notation, Typed, condense, guess_column, holds_labels, make_column
from learnerapp.data.types.dates import order_by_spacing, order_evidence
from learnerapp.data.types.numerals import decimal_evidence, decimal_votes, read_number, telling_sample
from learnerapp.data.types.retyping import convert

DECIMAL, DATE_ORDER = "decimal", "date-order"
"""The ids of the doubts."""

_MARKS = {"point": ".", "comma": ","}
_CHOICES = {mark: choice for choice, mark in _MARKS.items()}
_SAMPLE = 2_000
_HUNDREDS = re.compile(r"-?[1-9]\d\d")
_FEWEST_HUNDREDS = 3
_MOST_SLIPS, _MANY_CELLS = 2, 20


def typed_table(
    name: str,
    columns: Mapping[str, Cells | Typed],
    options: ReadOptions,
    first_cells: Mapping[str, Sequence[str]] | None = None,
    progress: Progress = no_progress,
) -> Table:
    """With its doubts and conventions. `first_cells` has, as they were typed, cells that are numbers by now."""
    untyped = {title: cells for title, cells in columns.items() if isinstance(cells, Cells)}
    texts = {
        title: [*(first_cells or {}).get(title, ()), *telling_sample(cells.texts, _SAMPLE)]
        for title, cells in untyped.items()
        if options.kinds.get(title) != Kind.CATEGORY
    }
    decimal, doubts = _decimal(texts, untyped, options)
    notation = Notation(decimal or ".", is_decimal_certain=any(doubt.answer for doubt in doubts))
    typed = {}
    for title, cells in columns.items():
        typed[title] = _typed(title, cells, notation, options.kinds.get(title)) if isinstance(cells, Cells) else cells
        progress(0.8 + 0.2 * len(typed) / len(columns))
    numbers = {title for title, (column, _notices) in typed.items() if column.kind is Kind.NUMBER}
    doubts = [replace(d, columns=own) for d in doubts if (own := tuple(filter(numbers.__contains__, d.columns)))]
    dates = {title: cells for title, cells in untyped.items() if typed[title][0].kind is Kind.DATE}
    shown = {typed[title][0].month_first for title in dates} - {None}
    examples = {t: order_evidence(cells.texts)[1] for t, cells in dates.items() if typed[t][0].month_first is None}
    examples = {title: example for title, example in examples.items() if example}
    month_first, more = _date_order(examples, dates, shown.pop() if len(shown) == 1 else None, options)
    for title in examples:
        typed[title] = _typed(title, dates[title], replace(notation, month_first=month_first), options.kinds.get(title))
    doubts += more
    # Dates that are to be numbers become elapsed days.
    typed |= {t: convert(typed[t][0], Kind.NUMBER) for t in dates if options.kinds.get(t) == Kind.NUMBER}
    answers = {doubt.id: doubt.answer for doubt in doubts if doubt.answer}
    return Table(
        name,
        tuple(column for column, _notices in typed.values()),
        tuple(condense(notice for _column, notices in typed.values() for notice in notices)),
        declared=tuple(
            t for t, (own, _notices) in typed.items() if own.levels and (t in options.kinds or t not in untyped)
        ),
        doubts=tuple(doubts),
        conventions=Conventions(name, "", options.separator or "", decimal or "", month_first, answers),
    )


def _given_decimal(options: ReadOptions) -> str | None:
    if options.decimal not in (None, *_CHOICES):
        raise InputError("bad-decimal", "The decimal mark must be a point or a comma.")
    return options.decimal


def decimal_to_parse(first_cells: Sequence[str], options: ReadOptions) -> str | None:
    """The mark that a parser can go by before all cells are seen. With None, numbers that have one must stay text."""
    may_be_comma = options.separator == ";" or options.conventions.decimal == ","
    shown = decimal_evidence(_marked(first_cells)[:500])[0]
    if shown == "," and options.conventions.answers.get(DECIMAL) == _CHOICES["."]:
        shown, may_be_comma = None, True
    return _given_decimal(options) or shown or (None if may_be_comma else ".")


def _marked(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if "," in text or "." in text][:_SAMPLE]


def _typed(title: str, cells: Cells, notation: Notation, kind: Kind | None) -> Typed:
    column, notices = guess_column(title, cells, notation)
    if kind is None or kind == column.kind:
        return column, notices
    if (column.kind, kind) == (Kind.DATE, Kind.NUMBER):
        return column, []
    return make_column(title, cells, Kind(kind), notation)


def _shown_mark(
    texts: Mapping[str, Sequence[str]], columns: Mapping[str, Cells], separator: str | None
) -> tuple[str | None, bool]:
    """The decimal mark that the file's numbers show, and whether they leave it in doubt.

    A slip or a label must not make thousands of other columns.
    """
    votes = decimal_votes(_marked([text for own in texts.values() for text in own[:200]])[:500])[0]
    if votes["."] >= max(_MANY_CELLS, votes[","]):
        return ".", False
    votes, doubtful = Counter[str](), list[str]()
    for title, own in texts.items():
        own_votes, own_doubtful = decimal_votes(text for text in own if "," in text or "." in text)
        doubtful += own_doubtful
        if own_votes and not (columns[title].texts and holds_labels(columns[title])):
            votes += own_votes
    if not votes:
        return None, False
    [(mark, count)] = votes.most_common(1)
    suits_separator, are_slips = (mark == ",") == (separator == ";"), count <= _MOST_SLIPS
    made_thousands = sum(mark not in text for text in doubtful)
    if suits_separator or made_thousands < _MANY_CELLS:
        return mark, False
    if separator == ",":
        # Programs that separate by commas seldom group thousands by points.
        return None, not are_slips
    return (None, mark == ",") if are_slips else (mark, False)


def _decimal(
    texts: Mapping[str, Sequence[str]], columns: Mapping[str, Cells], options: ReadOptions
) -> tuple[str | None, list[Doubt]]:
    """The mark, where it is known. Only cells such as 1,234 depend on it."""
    given, known = _given_decimal(options), options.conventions
    shown, in_doubt = _shown_mark(texts, columns, options.separator)
    # The training file had just such cells, and the user said that they mean something else.
    disputed = shown is not None and _MARKS.get(known.answers.get(DECIMAL, ""), shown) != shown
    if shown and not disputed:
        return given or shown, []
    doubtful = {title: cells for title, own in texts.items() if (cells := decimal_evidence(_marked(own))[1])}
    commas = {title: own for title, cells in doubtful.items() if (own := [text for text in cells if "," in text])}
    if not doubtful or (disputed and not commas):
        return given or shown, []
    if not disputed and any(_has_hundreds(texts[title]) for title in commas):
        return given or ".", []
    # Programs separate by semicolons where the comma is the decimal mark.
    usual = "," if options.separator == ";" else None if commas or in_doubt else "."
    if known.decimal and not disputed and (usual in (None, known.decimal) or options.separator == known.separator):
        return given or known.decimal, []
    if usual == "." and (not known.decimal or options.separator == ","):
        return given or ".", []
    example = next(iter((commas or doubtful).values()))[0]
    doubt = Doubt(
        DECIMAL,
        message(
            "decimal-question",
            "In “{column}”, is the mark in numbers such as {example} a decimal mark or a thousands mark?",
            column=next(iter(commas or doubtful)),
            example=example,
        ),
        {
            choice: message("means", "{text} is {value}", text=example, value=f"{read_number(example, mark)[0]:.15g}")
            for choice, mark in _MARKS.items()
        },
        tuple(doubtful),
    )
    if usual == "," and commas and not known.decimal:
        evidence = message(
            "decimal-by-separator",
            "The file is separated by semicolons, so the comma in numbers such as {example} was read as the decimal "
            "mark.",
            example=example,
        )
        doubt = replace(doubt, text=evidence, default=_CHOICES[","])
    doubt = doubt.answered({DECIMAL: _CHOICES[given]} if given else options.answers)
    return _MARKS.get(doubt.chosen), [doubt]


def _has_hundreds(texts: Sequence[str]) -> bool:
    """Beside 850 and 920, 1,040 is a thousand and forty: a column of decimals would have 850,000."""
    return sum(map(bool, map(_HUNDREDS.fullmatch, texts))) >= _FEWEST_HUNDREDS


def _date_order(
    examples: Mapping[str, str], columns: Mapping[str, Cells], shown: bool | None, options: ReadOptions
) -> tuple[bool | None, list[Doubt]]:
    """Whether the month comes first. `examples` has a date of each column that can be read both ways."""
    given = options.date_order and DateOrder(options.date_order)
    if not examples:
        return shown if given is None else given == DateOrder.MONTH_FIRST, []
    title, example = next(iter(examples.items()))
    question = message(
        "date-order-question",
        "In “{column}”, does the day or the month come first in dates such as {example}?",
        column=title,
        example=example,
    )
    choices = {
        DateOrder.DAY_FIRST.value: message("day-first", "The day comes first"),
        DateOrder.MONTH_FIRST.value: message("month-first", "The month comes first"),
    }
    doubt = Doubt(DATE_ORDER, question, choices, tuple(examples))
    spaced = {own: first for own in examples if (first := order_by_spacing(columns[own].texts)) is not None}
    if shown is None and len(set(spaced.values())) == 1:
        title, month_first = next(iter(spaced.items()))
        order = (DateOrder.MONTH_FIRST if month_first else DateOrder.DAY_FIRST).value
        evidence = message(
            "date-order-by-spacing",
            "{order} in dates such as {example}, since only then is “{column}” evenly spaced.",
            order=choices[order],
            example=examples[title],
            column=title,
        )
        doubt = replace(doubt, text=evidence, default=order)
    doubt = doubt.answered({DATE_ORDER: given.value} if given else options.answers)
    if doubt.chosen:
        return doubt.chosen == DateOrder.MONTH_FIRST, [doubt]
    known = options.conventions.month_first if shown is None else shown
    return known, [doubt] if known is None else []
