"""Telling the notes below a table from its last rows."""

import re
from collections.abc import Sequence

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.io.head import Content, content_of
from learnerapp.data.types.cells import Cells

_MOST_ROWS = 30
_REMARK = re.compile(
    r"[*†!]|# |```|(?:notes?|source|end of)\b|注\d?[:：. ]|备注|说明|(?:数据|资料)?来源|[^:：]*\D(?:: |：|:$)",
    re.IGNORECASE,
)


def footer_length(columns: Sequence[Cells], rows: IntArray, filled: IntArray, valued: list[int]) -> int:
    """How many of `rows` to drop from the end. `filled` counts each row's cells; `valued` columns hold values."""
    usual = float(np.median(filled[rows]))
    length = 0
    # A row in doubt is passed over: it goes only if a row above it is surely not data.
    for count in range(1, min(_MOST_ROWS, len(rows) - 1) + 1):
        row, above = int(rows[-count]), rows[:-count]
        texts = [cells.text(row) for cells in columns]
        first = next(index for index, text in enumerate(texts) if text)
        label = texts[first]
        if content_of(label) is not Content.WORD or columns[first].rows_with(label)[above].any():
            break
        has_values = any(content_of(texts[index]) is Content.VALUE for index in valued)
        is_apart = row - above[-1] > 1
        is_sparse = usual > 1 and filled[row] <= max(1, usual / 2)
        # Unless the column's own labels are written that way.
        is_remark = bool(_REMARK.match(label)) and not _REMARK.match(columns[first].text(int(rows[0])))
        if has_values:
            if not (is_sparse and is_remark):
                break
            is_sure = True
        elif is_sparse or valued:
            words = len(label.split())
            is_prose = first in valued or (
                (words > 1 or len(label) > 8) if is_apart else words > 3 and filled[row] == 1
            )
            is_sure = is_remark or (is_prose and (is_apart or is_sparse))
        else:
            break
        length = count if is_sure else length
    return length
