"""A workbook that predicts with a linear model's formulas. Labels are text, so Excel makes no date of 1-3."""

import math
from pathlib import Path

from learnerapp.common.files import replacing
from learnerapp.common.i18n import _
from learnerapp.data.table import Kind
from learnerapp.data.types.dates import EXCEL_1970
from learnerapp.export.formulas import FormulaSheet
from learnerapp.export.tables import new_workbook, write_text

_NUMBER_FORMATS = {Kind.CATEGORY: "@", Kind.DATE: "yyyy-mm-dd", Kind.NUMBER: "General"}
_LAST_ROW = 1_048_575


def write_workbook(model: FormulaSheet, path: Path) -> None:
    with replacing(path) as stream, new_workbook(stream) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _NUMBER_FORMATS.items()}
        headings = [*(variable.name for variable in model.inputs), *(heading for heading, _formula in model.formulas)]
        for column, heading in enumerate(headings):
            style = formats[model.inputs[column].kind] if column < len(model.inputs) else None
            sheet.set_column(column, column, min(40, max(len(heading), 10) + 2), style)
            write_text(sheet, 0, column, heading, bold)
        for column, (variable, value) in enumerate(zip(model.inputs, model.example, strict=True)):
            if variable.kind is Kind.CATEGORY:
                # Pasted cells bring their own format, and with it a label that Excel has already made a date.
                hint = _("Labels must be text. Type them here, or paste them as values.")
                sheet.data_validation(1, column, _LAST_ROW, column, {"validate": "any", "input_message": hint})
            if math.isnan(value):
                continue
            if variable.kind is Kind.CATEGORY:
                write_text(sheet, 1, column, variable.levels[int(value)], formats[variable.kind])
            else:
                sheet.write_number(1, column, value + EXCEL_1970 * (variable.kind is Kind.DATE), formats[variable.kind])
        for column, (_heading, formula) in enumerate(model.formulas, len(model.inputs)):
            # With no stored result, a viewer that does not calculate shows nothing rather than a 0.
            sheet.write_formula(1, column, formula, None, "")
