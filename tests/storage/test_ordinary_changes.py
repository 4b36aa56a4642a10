"""Format-1 files still open and predict the same in a copy of the source to which ordinary changes are made."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import learnerapp

ROOT = Path(__file__).parents[2]
OPEN = """
import math, sys
import numpy as np
import learnerapp
from learnerapp.learn.fitting import fit_dataset
from learnerapp.storage.files import load_model, load_session, save_session
from learnerapp.study.final import all_rows
from tests.storage.saved import RELEASES, assert_predicts_as_when_saved

assert learnerapp.__file__.startswith(sys.argv[1])
assert_predicts_as_when_saved(RELEASES[0])
study = load_session(RELEASES[0] / "two-classes.lsession").study
model = load_model(RELEASES[0] / "two-classes-3.lmodel")
tuned, rows = study.card("3"), all_rows(study)
refitted = fit_dataset(rows, tuned.recipe, study.problem.seed)
np.testing.assert_allclose(refitted.score(rows.x), tuned.final.score(rows.x))
save_session(study, "again.lsession")
study = load_session("again.lsession").study
"""

NEW_METRIC = """
from dataclasses import replace
METRICS += (replace(main_metric(Task.CLASSIFICATION), id="hits"),)
"""
NEW_OPTION = """
_CLEANING += (Parameter("shiny", "Shiny", "", "switch", True, in_older_files=False),)
"""
NARROW = """
_parse_number = Parameter._parse_number
def _narrow(self, text):
    low = {"neighbors": 20, "top": 4}.get(self.id, self.low)
    return _parse_number(__import__("dataclasses").replace(self, low=low), text)
Parameter._parse_number = _narrow
"""


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def add_a_metric(source):
    append(source / "learn/metrics/catalogue.py", NEW_METRIC)
    return """
for card in study.trained:
    (test,) = card.tests.values()
    assert card.scores["hits"] == card.scores["accuracy"] and test.values["hits"] == test.values["accuracy"]
assert math.isnan(model.validation["hits"])
"""


def add_an_option(source):
    append(source / "learn/preprocessing/options.py", NEW_OPTION)
    return """
assert {recipe.settings["shiny"] for recipe in (model.recipe, tuned.search.base, study.defaults)} == {False}
"""


def narrow_a_range(source):
    append(source / "common/parameters.py", NARROW)
    return """
import pytest
with pytest.raises(learnerapp.LearnerError, match="from 20"):
    tuned.recipe.with_settings({"neighbors": 3})
assert tuned.recipe.with_settings({"scaling": "range"}).settings["top"] == 3
"""


def rename_classes(source):
    # Not in a tag or a text; but in a forward reference, as in tuple["Recipe", ...].
    name = re.compile(r"\b(Card|Recipe|Neighbors)\b(?![\"'] *[,)](?! \.\.\.))")
    for path in source.rglob("*.py"):
        # The other files keep their compiled forms.
        if name.search(text := path.read_text("utf-8")):
            path.write_text(name.sub(r"New\1", text), "utf-8")
    return """
names = [type(each).__name__ for each in (tuned, tuned.recipe, tuned.final.fitted)]
assert names == ["NewCard", "NewRecipe", "NewNeighbors"]
"""


def test_format_1_files_survive(tmp_path):
    source = shutil.copytree(Path(learnerapp.__file__).parent, tmp_path / "learnerapp")
    checks = "".join(change(source) for change in (add_a_metric, add_an_option, narrow_a_range, rename_classes))
    code = f"import sys; sys.path[:0] = {[str(tmp_path), str(ROOT)]!r}\n{OPEN}{checks}"
    done = subprocess.run([sys.executable, "-c", code, source], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
