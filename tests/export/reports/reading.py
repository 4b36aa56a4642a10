"""A small table for reports, and ways to read them."""

from functools import cache

import numpy as np
import pandas as pd

from learnerapp.export.reports.document import Grid, Paragraph
from learnerapp.export.reports.methods.section import methods
from learnerapp.storage.files import load_session
from tests.storage.saved import CURRENT

SAVED = sorted(CURRENT.glob("*.lsession"))
NAME = "温度 <script>alert(1)</script> {{ 7*7 }} \x07"
SHOWN = NAME.replace("\x07", r"\x07")
_RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame({NAME: _RANDOM.normal(size=80), "dose": _RANDOM.normal(size=80)})
FRAME["产率"] = 3 * FRAME[NAME] - FRAME["dose"] + _RANDOM.normal(size=80)


def methods_text(study, card):
    return " ".join(block.text for block in methods(study, card) if isinstance(block, Paragraph))


def of_kind(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


def table(document, caption):
    return next(grid for grid in of_kind(document, Grid) if grid.caption.startswith(caption))


def value(text):
    return float(text.split(" (")[0].replace("−", "-").rstrip("%"))


@cache
def saved_studies(name):
    return load_session(SAVED[0].with_stem(name)).studies
