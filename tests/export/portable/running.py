"""Exported models in the programs that they are meant for, beside the app's own predictions."""

import shutil
import subprocess
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from scipy.io import loadmat

from learnerapp.api.model import Model
from learnerapp.export.model_formats import write_model
from learnerapp.export.portable.program import program_of
from learnerapp.study.final import finished_models
from tests.export.fitted import fitted_card


def finished(study, preset, **settings):
    """A card whose model counts as retrained on all rows, with its study."""
    card = fitted_card(study, preset, **settings)
    return study, replace(card, final=card.fitted)


def final_model(chosen):
    """Without intervals and the like, which are not exported and would need validating."""
    with (
        patch("learnerapp.study.final.with_uncertainty", lambda model, *_rest: model),
        patch("learnerapp.study.final.input_space", return_value=None),
    ):
        return finished_models(chosen)


def model_of(study, preset, **settings):
    return final_model([finished(study, preset, **settings)])


@dataclass
class Case:
    model: object
    rows: pd.DataFrame
    tolerance: float = 1e-7

    @cached_property
    def expected(self):
        return Model(self.model).predict(self.rows)

    @cached_property
    def inputs(self):
        return program_of(self.model).inputs

    def columns(self):
        """By input: numbers, days since 1970, or texts."""
        for own in self.inputs:
            column = self.rows[own.name]
            if own.kind == "category":
                yield own.name, np.array(["" if pd.isna(cell) else str(cell) for cell in column], object)
            elif own.kind == "date":
                yield own.name, ((pd.to_datetime(column) - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy(float)
            else:
                yield own.name, column.to_numpy(float)

    def check(self, predictions, scores):
        """Each is a list by response; `scores` is for those with classes."""
        expected, scores = self.expected, iter(scores)
        for own, found in zip(self.model.each, predictions, strict=True):
            name = own.response.name
            wanted = expected[f"predicted_{name}"].to_numpy()
            if not own.response.levels:
                np.testing.assert_allclose(np.array(found, float), wanted, self.tolerance, self.tolerance)
                continue
            prefix = f"score_{name}" if self.model.others else "score"
            wanted_scores = expected[[f"{prefix}_{level}" for level in own.response.levels]].to_numpy()
            found_scores = next(scores)
            np.testing.assert_allclose(found_scores, wanted_scores, self.tolerance, self.tolerance)
            ordered = np.sort(wanted_scores, axis=1)
            # Rounding may decide between sums that are equal but for it.
            clear = (ordered[:, -1] - ordered[:, -2] > 1e-9) | (found_scores == wanted_scores).all(axis=1)
            assert list(map(str, np.array(found, object)[clear])) == list(map(str, wanted[clear]))


def onnx_session(model, path):
    write_model(model, path)
    onnx.checker.check_model(str(path), full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def check_in_onnx(cases, subtests, folder):
    for name, case in cases.items():
        with subtests.test(name):
            results = onnx_session(case.model, folder / "model.onnx").run(None, dict(case.columns()))
            count = len(case.model.each)
            case.check(results[:count], results[count:])


needs_octave = pytest.mark.skipif(
    not shutil.which("octave-cli"), reason="GNU Octave is not installed, so exported MATLAB functions cannot be run"
)


def octave(script, folder):
    """Gives what it printed."""
    (folder / "script.m").write_text(script, "utf-8")
    command = ["octave-cli", "--norc", "--quiet", "--no-history", "--path", Path(__file__).parent, "script.m"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=240, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def literal(cell):
    if isinstance(cell, str):
        return f"char({list(cell.encode())})" if cell else "''"
    return repr(float(cell))


def cell_array(columns):
    return "{" + "\n".join(", ".join(map(literal, row)) for row in zip(*columns, strict=True)) + "}"


_RUN = """
try
  [yfit, scores] = model{number}(T);
  if !iscell(yfit) yfit = num2cell(yfit); end
  texts = cellfun(@ischar, yfit);
  yfit(texts) = cellfun(@uint8, yfit(texts), 'UniformOutput', false);
  if !iscell(scores) scores = {{scores}}; end
  save -v6 result{number}.mat yfit scores
catch failure
  failure = failure.message;
  save -v6 result{number}.mat failure
end
"""


def check_in_octave(cases, subtests, folder):
    """One process runs them all."""
    script, last = ["warning('off', 'learner:unseen');"], None
    for number, case in enumerate(cases.values()):
        write_model(case.model, folder / f"model{number}.m")
        rows = cell_array([column for _name, column in case.columns()])
        script += [f"T = {rows};"] * (rows != last) + [_RUN.format(number=number)]
        last = rows
    octave("\n".join(script), folder)
    for number, (name, case) in enumerate(cases.items()):
        with subtests.test(name):
            result = loadmat(folder / f"result{number}.mat")
            assert "failure" not in result, result["failure"]
            predictions = [[_value(cell) for cell in column] for column in result["yfit"].T]
            case.check(predictions, [each for each in result["scores"][0] if each.size])


def _value(cell):
    if cell.dtype == np.uint8:
        return cell.tobytes().decode()
    return int(cell.item()) if cell.item() % 1 == 0 else cell.item()
