import os
import subprocess
import sys

import pandas as pd
import pytest

from learnerapp.data.samples import SAMPLES
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.plots.specs.catalogue import MAIN_PLOTS


@pytest.mark.parametrize(
    ("name", "metric", "low", "high"),
    [
        ("breast-cancer", "accuracy", 0.95, 0.99),
        ("diabetes", "rmse", 52, 57),
        ("ionosphere", "accuracy", 0.88, 0.97),
        ("carbig", "rmse", 2.5, 3.8),
        ("watermelon3", "accuracy", 0.4, 0.95),
    ],
)
def test_the_whole_job_takes_at_most_fifteen_clicks(robot, public_table, tmp_path, name, metric, low, high):
    source = next((sample.path for sample in SAMPLES if sample.id == name), None) or public_table(f"{name}.csv")
    given = pd.read_csv(source)
    response = given.columns[-1]
    new = given.drop(columns=response).iloc[:12, ::-1]
    new.to_excel(tmp_path / "new.xlsx", index=False)

    robot.press("new")
    robot.choose_file(source)
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    robot.click(dialog.ok)
    robot.wait_until(lambda: robot.context.current, "the session")
    robot.press("train-all")
    robot.settle()
    for plot in MAIN_PLOTS[robot.context.study.task]:
        robot.press(f"show-{plot}")
        assert robot.panel(plot).drawn
    robot.press("show-ranking")
    robot.settle()
    robot.press("tune")
    robot.click(robot.find(TuneDialog).ok)
    robot.settle()
    robot.press("retrain")
    robot.settle()
    robot.press("predict")
    if (predictor := robot.panel("predict").predictor).own_rows:
        robot.click(predictor.open_button)
    robot.choose_file(tmp_path / "new.xlsx")
    robot.click(robot.panel("predict").predictor.save_button)
    robot.choose_file(tmp_path / "predicted.xlsx")
    robot.settle()

    # Rows without a response are offered first, so a file takes one click more.
    assert robot.clicks == 14 + given[response].isna().any()
    study, card = robot.context.study, robot.context.session.card
    assert len(study.trained) == len(study.cards)
    assert any(other.recipe.preset_id == "auto" for other in study.trained)
    assert len(study.rankings) == 1
    [tuned] = (other for other in study.cards if other.search)
    assert tuned.search.complete
    assert card.recipe is (tuned.search.base if tuned.search.in_vain else tuned.recipe)
    assert low < card.score(metric) < high
    saved = pd.read_excel(tmp_path / "predicted.xlsx", engine="openpyxl")
    pd.testing.assert_frame_equal(saved[new.columns], new, check_dtype=False)
    x = study.dataset.x[study.dataset.table_rows < 12]
    expected = study.decision(card).predict(card.final.score(x))
    found = saved[f"predicted_{response}"].iloc[study.dataset.table_rows[: len(x)]]
    assert list(found.map(study.dataset.classes.index) if study.dataset.classes else found) == pytest.approx(expected)


def test_the_self_test_passes_in_chinese_with_no_display(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    command = [sys.executable, "-P", "-m", "learnerapp", "self-test", "--language", "zh_CN", "--screenshots", tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert {"classification-panel-roc.png", "regression-6-predict.png"} <= {path.name for path in tmp_path.iterdir()}
