"""Several tables in one text or sheet, one below another. Each is offered like a sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.io.head import Content, content_of
from learnerapp.data.io.options import Reading
from learnerapp.data.names import unique_names

MOST_BREAKS = 5_000
"""A file with more empty or one-cell rows is one table with gaps."""

_SAMPLE_ROWS = 6
_TITLE_MARKS = "[]【】<>!#*=-:： "


@dataclass(frozen=True)
class Block:
    name: str
    start: int
    stop: int
    """Both are rows of the file, counted from 0."""
    rows: int
    first: list[list[str]]
    """Its first rows, without the empty cells that end them."""
    title: str

    @property
    def width(self) -> int:
        return max(map(len, self.first))


def find_blocks(count: int, breaks: Sequence[int], cells: Callable[[int], list[str]]) -> list[Block]:
    """None, unless there are several. `breaks` are the rows with one cell at most, and `cells` gives a row trimmed."""
    if not 0 < len(breaks) <= MOST_BREAKS:
        return []
    groups: list[Block] = []
    for before, stop in pairwise([-1, *breaks, count]):
        if (start := before + 1) == stop:
            continue
        first = [_without_end(cells(row)) for row in range(start, min(stop, start + _SAMPLE_ROWS))]
        title = "".join(cells(before)) if before >= 0 else ""
        run = Block((title or "".join(first[0][:1])).strip(_TITLE_MARKS)[:40], start, stop, stop - start, first, title)
        if not groups or _starts_anew(run, groups[-1]):
            groups.append(run)
        else:
            last = groups[-1]
            first = last.first if last.width >= run.width else run.first
            groups[-1] = replace(last, stop=stop, rows=last.rows + run.rows, first=first)
    tables = [group for group in groups if _is_table(group, group is groups[-1])]
    if len(tables) < 2:
        return []
    # What is no table goes with the one below it, as its title, or with the last, as its notes.
    starts = [
        next(group.start for group in groups if group.start >= stop) for stop in (0, *(t.stop for t in tables[:-1]))
    ]
    end = count if groups[-1].stop < count and not _is_marked("".join(cells(groups[-1].stop))) else groups[-1].stop
    tables[-1] = replace(tables[-1], stop=end)
    names = unique_names([table.name or str(table.start + 1) for table in tables])[0]
    return [replace(table, name=name, start=start) for table, name, start in zip(tables, names, starts, strict=True)]


def choose_block(blocks: Sequence[Block], wanted: str | None, header_row: int | None) -> Block:
    """The one that is named, or else the one with the header row, or else the largest."""
    if wanted is not None:
        names = [block.name for block in blocks]
        return blocks[names.index(find_sheet(wanted, names))]
    if header_row:
        return next((block for block in blocks if header_row <= block.stop), blocks[-1])
    return max(blocks, key=lambda block: block.rows * block.width)


def as_sheet(reading: Reading, sheet: str, sheets: Sequence[str], was_chosen: bool) -> Reading:
    table, options = replace(reading.table, sheet=sheet), replace(reading.options, sheet=sheet)
    reading = replace(reading, table=table, options=options, sheets=tuple(sheets))
    return reading if was_chosen or len(sheets) < 2 else reading.after([sheet_notice(sheet, sheets)])


def sheet_notice(sheet: str, sheets: Sequence[str]) -> Message:
    return message(
        "sheet-chosen",
        "The sheet “{sheet}” was read. The file's sheets are: {sheets}.",
        sheet=sheet,
        sheets=listing(sheets, 10),
    )


def find_sheet(wanted: str, sheets: Sequence[str]) -> str:
    """By name, or else by its number from 1."""
    known = {str(number): name for number, name in enumerate(sheets, 1)}
    known |= {name.casefold(): name for name in sheets}
    if wanted.casefold() not in known:
        raise InputError(
            "unknown-sheet",
            "There is no sheet named “{sheet}”. The sheets are: {sheets}.",
            sheet=wanted,
            sheets=listing(sheets, 20),
        )
    return known[wanted.casefold()]


def _without_end(row: list[str]) -> list[str]:
    return row[: max((index + 1 for index, text in enumerate(row) if text), default=0)]


def _is_marked(title: str) -> bool:
    return bool(title) and title[0] in "[【!#*="


def _starts_anew(run: Block, last: Block) -> bool:
    """Whether rows after a break have column names of their own, and do not just carry on the table above."""
    heading, below = run.first[0], run.first[1:]
    names = [text for text in heading if text]
    if not below or len(set(names)) < len(names) or any(content_of(name) is Content.VALUE for name in names):
        return False
    same = (row[:1] == heading[:1] and 2 * len(set(names) & set(row)) > len(names) for row in last.first)
    if run.width == last.width and any(same):
        return False
    over_values = sum(
        content_of(name) is Content.WORD
        and all(content_of("".join(row[at : at + 1])) is Content.VALUE for row in below[-2:])
        for at, name in enumerate(heading)
    )
    signs = min(over_values, 2) + (run.width != last.width) + _is_marked(run.title)
    return signs >= 2


def _is_table(block: Block, is_last: bool) -> bool:
    """Export details, which are names with their values, are none."""
    names = [row[0] for row in block.first if row]
    are_details = block.width == 2 and len(set(names)) == len(names) and Content.VALUE not in map(content_of, names)
    return block.rows >= (2 if _is_marked(block.title) else 3) and (is_last or not are_details or _has_values(block))


def _has_values(block: Block) -> bool:
    contents = [content_of(row[-1]) for row in block.first if row]
    return contents[0] is Content.WORD and set(contents[1:]) == {Content.VALUE} and block.rows > _SAMPLE_ROWS
