import numpy as np
import pandas as pd
import pytest
from scipy import stats

import learnerapp
from learnerapp.data.samples import SAMPLES
from tests.session.test_metric import lopsided

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")


def test_the_metric_decides_best_and_export_and_every_score_has_an_interval(command, tmp_path):
    lopsided().to_csv(tmp_path / "a.csv", index=False)
    arguments = ("train", tmp_path / "a.csv", "--models", "coarse-knn,rusboosted-trees", "--json")
    assert command(*arguments)["best"] == "coarse-knn"
    result = command(*arguments, "--metric", "recall", "--export", tmp_path / "m.lmodel")
    assert (result["metric"], result["best"]) == ("recall", "rusboosted-trees")
    assert learnerapp.load_model(tmp_path / "m.lmodel").record.recipe.preset_id == "rusboosted-trees"
    for model in result["models"]:
        assert model["intervals"].keys() == model["validation"].keys()
        for id, (low, high) in model["intervals"].items():
            value = model["validation"][id]
            assert low is high is None if value is None else low <= value <= high and low < high


@pytest.mark.parametrize("grid", ["neighbors=10,120", "neighbors=100,120"])
def test_a_search_in_vain_says_so_and_exports_the_untuned_model(command, tmp_path, caplog, grid):
    printed = command("tune", IRIS, "--model", "medium-knn", "--grid", grid, "--export", tmp_path / "m.lmodel")
    assert "Saved 3 Medium KNN" in printed.err
    assert "Tuning did not help" in printed.err + caplog.text
    assert learnerapp.load_model(tmp_path / "m.lmodel").record.recipe.settings["neighbors"] == 10


def test_a_ranking_by_a_test_gives_its_statistic_freedom_and_p(command, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"kind": random.choice(list("pqr"), 90), "size": random.normal(size=90), "y": list("abc") * 30}
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    crossed, groups = stats.chi2_contingency(pd.crosstab(frame.kind, frame.y)), frame.groupby("y")["size"].agg(list)
    for method, name, test, freedom in (
        ("chi2", "kind", crossed, 4),
        ("anova", "size", stats.f_oneway(*groups), 2),
        ("kruskal", "size", stats.kruskal(*groups), 2),
    ):
        [found] = [
            f
            for f in command("rank", tmp_path / "a.csv", "--method", method, "--json")["features"]
            if f["name"] == name
        ]
        expected = [test.statistic, freedom, test.pvalue, -np.log(test.pvalue)]
        assert [found[key] for key in ("statistic", "df", "p", "score")] == pytest.approx(expected)
    headings = command("rank", tmp_path / "a.csv", "--method", "chi2").out.splitlines()[0].split()
    assert headings[2:] == ["χ²", "df", "p-value", "-ln", "p"]
