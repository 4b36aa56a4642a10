"""The largest tables that are read."""

from learnerapp.common.errors import InputError

MOST_CELLS = 200_000_000
MOST_MADE_COLUMNS = 100_000
MOST_BYTES = 2 * 2**30


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            "too-many-cells",
            "The table spans {rows} rows and {columns} columns, and the limit is 200 million cells.",
            rows=rows,
            columns=columns,
        )


def check_width(columns: int) -> None:
    if columns > MOST_MADE_COLUMNS:
        raise InputError(
            "too-many-columns", "That would make {count} columns, and the limit is 100,000.", count=columns
        )


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            "too-large", "The file holds {size} GB when unpacked, and the limit is 2 GB.", size=round(size / 2**30, 2)
        )
