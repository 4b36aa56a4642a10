"""Tables among cells that already have types, as in sheets and MATLAB cell arrays."""

from collections.abc import Sequence
from typing import Any

from learnerapp.common.progress import Progress
from learnerapp.data.io.body import find_body, make_reading, no_rows
from learnerapp.data.io.delimited import empty_file
from learnerapp.data.io.frames import cell_text, object_cells
from learnerapp.data.io.layout import find_layout, head_length
from learnerapp.data.io.options import Reading, ReadOptions
from learnerapp.data.types.labels import trim


def read_grid(name: str, rows: Sequence[Sequence[Any]], options: ReadOptions, progress: Progress) -> Reading:
    """`rows` are all of one length."""
    skipped = next((i for i, row in enumerate(rows) if any(trim(cell_text(cell)) for cell in row)), None)
    if skipped is None:
        raise empty_file(name)
    top = rows[: max(skipped, options.header_row or 0) + head_length(len(rows[0]))]
    head = [[trim(cell_text(cell)) for cell in row] for row in top]
    layout = find_layout(head, options)
    if layout.start >= len(rows):
        raise no_rows(name)
    columns = [object_cells(column) for column in zip(*rows[layout.start :], strict=True)]
    progress(0.8)
    body = find_body(name, columns, layout, options.drop_footer)
    return make_reading(name, head, layout, body, options, progress)
