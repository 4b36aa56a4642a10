"""Tables with a sample in each column, as instruments and omics databases write them."""

import re
from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import listing, message
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Column, Table
from learnerapp.data.types.numerals import NumberForm, read_number

_FEWEST_SAMPLES, _MOST_SAMPLES_SEEN, _END_ROWS = 4, 60, 6
_CLASS_NAME = re.compile(
    r"(?:sample[ _]?)?(?:label|class|group|condition|treatment|phenotype|diagnosis|status|outcome|response|target)s?"
    r"|类别|分组|组别|标签|分类",
    re.IGNORECASE,
)


def samples_in_columns(case: Case) -> Iterator[Proposal]:
    """A row of classes runs across the table, and the first column names the measurements."""
    table, names = case.table, case.table.columns[0]
    if len(table.columns) <= _FEWEST_SAMPLES or len(table) < 3 or case.own_steps_reshape:
        return
    ends = sorted({*range(min(_END_ROWS, len(table))), *range(max(len(table) - _END_ROWS, 0), len(table))})
    if len({names.typed(row) for row in ends}) < len(ends):
        return
    samples = table.columns[1 :: 1 + len(table.columns) // _MOST_SAMPLES_SEEN]
    cells = {row: [column.typed(row) for column in samples] for row in ends}
    worded = [row for row in ends if np.mean([read_number(t)[1] is NumberForm.WORD for t in cells[row]]) >= 0.8]
    named = [row for row in ends if _CLASS_NAME.fullmatch(names.typed(row))]
    classes = [row for row in (*named, *worded) if 2 <= len(set(cells[row])) <= len(samples) / 2]
    if not classes or not _is_numeric(table, samples, worded):
        return
    row = classes[0]
    remedy = Remedy((Transpose(names.typed(row)),))
    about = {"name": names.typed(row), "labels": listing(dict.fromkeys(cells[row]), 3)}
    are_numbered = len({re.sub(r"\d+", "#", column.name) for column in samples}) == 1
    if (row in named and (row in worded or are_numbered)) or (are_numbered and len(samples) > 5):
        evidence = message(
            "transposed",
            "The row “{name}” gives each column a class ({labels}), so the columns are samples. Rows and columns were "
            "swapped.",
            **about,
        )
        yield Proposal(repair("transpose", evidence), {"on": remedy})
    else:
        question = message(
            "maybe-transposed", "The row “{name}” gives each column a class ({labels}). Where are the samples?", **about
        )
        options = {"columns": message("in-columns", "In the columns"), "rows": message("in-rows", "In the rows")}
        headings = Remedy((Exclude(table.row_numbers()[worded]),) if worded else ())
        yield Proposal(Doubt("samples-in", question, options), {"columns": remedy, "rows": headings})


def _is_numeric(table: Table, samples: tuple[Column, ...], worded: list[int]) -> bool:
    rows = [row for row in range(0, len(table), 1 + len(table) // 20) if row not in worded]
    forms = [read_number(column.typed(row))[1] for column in samples for row in rows]
    return len(rows) >= 2 and forms.count(NumberForm.WORD) < 0.02 * len(forms)
