import numpy as np
import onnxruntime
import pandas as pd

from learnerapp import load_model
from learnerapp.data.samples import SAMPLES

IRIS = next(sample for sample in SAMPLES if sample.id == "iris")


def test_a_saved_model_is_written_for_other_programs(command, tmp_path):
    saved, train = tmp_path / "iris.lmodel", ("train", IRIS.path, "--models", "fine-knn", "--jobs", 1, "--export")
    command(*train, saved)
    report = command("export", saved, "--output", tmp_path / "iris.m", "--json")
    assert report["files"] == [str(tmp_path / "iris.m"), str(tmp_path / "iris.mat")]
    assert "contains training rows" in report["notices"][0] and (tmp_path / "iris.mat").exists()
    assert "Saved" in command("export", saved, "--output", tmp_path / "iris.onnx").out
    frame, model = pd.read_csv(IRIS.path), load_model(saved)
    inputs = {name: frame[name].to_numpy() for name in model.predictors}
    predicted = onnxruntime.InferenceSession(tmp_path / "iris.onnx").run(None, inputs)[0]
    np.testing.assert_array_equal(predicted, model.predict(frame)[f"predicted_{model.response}"])
    assert ".m, .onnx" in command("export", saved, "--output", tmp_path / "iris.pmml", status=2).err
    refusal = command(*train, tmp_path / "my iris.m", status=2)
    assert "my_iris.m" in refusal.err and not refusal.out
