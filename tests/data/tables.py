"""Small tables for tests."""

from dataclasses import replace

import pandas as pd
import xlsxwriter

from learnerapp.api.inputs import choose_columns
from learnerapp.data.checks.examination import examine
from learnerapp.data.io.frames import from_frame
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.io.read import read_text
from learnerapp.study.new import examined_studies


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


def examined(table, *columns, **validation):
    """As the API would: `columns` are the response, the task, the predictors and what to exclude."""
    return examine(table, choose=lambda table: replace(choose_columns(table, *columns), **validation))


def study_of(table, *columns, **validation):
    return examined_studies(examined(table, *columns, **validation))[0]
