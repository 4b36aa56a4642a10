"""Columns for the tables that the app itself makes."""

from collections.abc import Sequence

import numpy as np

from learnerapp.data.table import Column, Kind


def text_column(name: str, texts: Sequence[str]) -> Column:
    """An empty text is a gap."""
    codes = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
    return Column(name, Kind.CATEGORY, np.array([codes.get(text, np.nan) for text in texts], float), tuple(codes))
