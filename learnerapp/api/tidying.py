"""A table in standard form, in one call."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from learnerapp.api.inputs import Data, Steps, announce, as_source
from learnerapp.data.io.frames import to_frame


def tidy(table: Data, steps: Steps = None, answers: Mapping[str, str] | None = None, **reading: Any) -> pd.DataFrame:
    """The table as Learner reads it, after the steps: with float, categorical and datetime columns.

    Parameters
    ----------
    table : a pandas DataFrame, or the path of a table file
    steps : a list of steps, or the path of a JSON file that holds one
    answers : by id, the answers to questions about the table; "off" turns a repair off
    **reading : for a file: sheet, encoding, header_row, separator, decimal, date_order, variable, response_variable,
        kinds
    """
    result = as_source(table, steps, answers, **reading).tidied()
    announce(result.notices)
    return to_frame(result.table)
