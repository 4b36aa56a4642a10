"""`predict --level` and `optimize`."""

import numpy as np
import pandas as pd
import pytest

from tests.learn.finished import model_of


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("models"), np.random.default_rng(0)
    frame = pd.DataFrame({"heat": random.uniform(0, 9, 200), "time": random.uniform(0, 9, 200), "酶": ["A", "B"] * 100})
    frame["yield"] = 50 + frame["heat"] + frame["time"] + 5 * (frame["酶"] == "B") + random.normal(0, 0.1, 200)
    frame["cost"], frame["grade"] = 10 + 2 * frame["heat"], np.where(frame["heat"] > 6, "good", "poor")
    frame.to_csv(folder / "runs.csv", index=False)
    model_of(frame, ["yield", "cost"], "linear", exclude="grade").save(folder / "both.lmodel")
    model_of(frame, "grade", "fine-tree", exclude=["yield", "cost"]).save(folder / "grade.lmodel")
    return folder


def test_predict_writes_intervals_at_the_level(command, folder):
    widths, arguments = [], ("predict", folder / "both.lmodel", folder / "runs.csv", "--output", folder / "out.csv")
    for level in ((), ("--level", 0.5)):
        command(*arguments, *level)
        written = pd.read_csv(folder / "out.csv")
        widths.append((written["upper_yield"] - written["lower_yield"]).mean())
    assert widths == pytest.approx([0.392, 0.135], rel=0.2) and "upper_cost" in written
    assert "0.95" in command(*arguments, "--level", 95, status=2).err


def test_optimize_lists_candidates(command, folder):
    model = folder / "both.lmodel"
    found = command("optimize", model, "--maximize", "--range", "time=1:4", "--limit", "cost=:20", "--json")
    first, *others = found["candidates"]
    assert first["inputs"] == {"heat": pytest.approx(5, abs=0.02), "time": 4, "酶": "B"} and len(others) == 4
    assert first["lower"] < first["prediction"] == pytest.approx(64, abs=0.1) and first["upper"] > first["prediction"]
    assert first["responses"]["cost"]["prediction"] <= 20
    options = ("--fix", "酶=A", "--whole", "heat", "--constraint", "[heat] = 2 * [time]", "--candidates", 1)
    printed = command("optimize", model, "--target", 54.5, *options, "--output", folder / "best.csv")
    assert pd.read_csv(folder / "best.csv").iloc[0, :3].tolist() == [3, 1.5, "A"] and "1.5" in printed.out
    for wrong in ((), ("--maximize", "--minimize"), ("--minimize", "--range", "heat=3")):
        assert command("optimize", model, *wrong, status=2).err.startswith("Error")


def test_optimize_makes_a_class_likely(command, folder):
    found = command("optimize", folder / "grade.lmodel", "--target", "good", "--range", "酶=B", "--json")
    first = found["candidates"][0]
    assert first["inputs"]["heat"] > 6 and first["inputs"]["酶"] == "B" and first["lower"] is None
    assert (first["prediction"], first["possible"], first["scores"]) == ("good", ["good"], {"good": 1, "poor": 0})
