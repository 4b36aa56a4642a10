"""Small tables for tests."""

import pandas as pd
import xlsxwriter

from learnerapp.data.io.frames import from_frame
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.io.read import read_text


def table_of(**columns):
    return from_frame(pd.DataFrame(columns))


def parse(text, **options):
    return read_text(text, ReadOptions(**options)).table


def shown(table):
    return {column.name: [column.text(row) for row in range(len(table))] for column in table.columns}


def typed(table):
    return {column.name: [column.typed(row) for row in range(len(table))] for column in table.columns}


def ids(messages):
    return [message.id for message in messages]


def said(messages, id):
    """The text of the one message with that id."""
    (text,) = [str(message) for message in messages if message.id == id]
    return text


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return path
