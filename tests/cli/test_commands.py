import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from learnerapp.api.inputs import one_of
from learnerapp.api.session import Session
from learnerapp.cli import window
from learnerapp.cli.options import column_names
from learnerapp.common.errors import InputError
from learnerapp.data.samples import SAMPLES
from learnerapp.jobs.cluster import require_dask
from learnerapp.storage.files import load_model, load_session

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")
DIABETES = next(sample.path for sample in SAMPLES if sample.id == "diabetes")


@pytest.fixture
def messy(tmp_path):
    """Iris as a Chinese lab might save it: GBK, a title, semicolons, decimal commas, and a row number."""
    frame = pd.DataFrame(load_iris().data, columns=["萼长", "萼宽", "瓣长", "瓣宽"])
    frame.insert(0, "编号", [f"{row:03}" for row in range(1, 151)])
    frame["种类"] = np.array(["山鸢尾", "None", "=维吉尼亚"])[load_iris().target]
    path = tmp_path / "实验 数据.csv"
    path.write_bytes(("鸢尾花测量\n\n" + frame.to_csv(sep=";", decimal=",", index=False)).encode("gbk"))
    return path


def test_models_lists_presets_with_their_hyperparameters(command):
    assert "medium-gaussian-svm" in command("models").out
    [tree] = [m for m in command("models", "--task", "classification", "--json")["models"] if m["id"] == "fine-tree"]
    assert {p["id"]: p["default"] for p in tree["parameters"]}["max_splits"] == 100


def test_inspect_shows_the_guesses_the_roles_and_the_notices(command, messy):
    result = command("inspect", messy, "--json")
    assert (result["rows"], result["reading"]["decimal"], result["reading"]["header_row"]) == (150, ",", 3)
    assert [column["role"] for column in result["columns"]] == ["unused", *["predictor"] * 4, "response"]
    assert any("编号" in notice for notice in result["notices"])
    assert "瓣宽" in command("inspect", messy, "--type", "瓣宽", "category").out


def test_a_messy_file_trains_as_the_clean_one_and_its_predictions_keep_what_was_typed(command, messy, tmp_path):
    model, output = tmp_path / "模型.lmodel", tmp_path / "out.xlsx"
    options = ("--models", "linear-discriminant", "--validation", "none", "--json")
    result = command("train", messy, "--response", "种类", *options, "--export", model)
    [trained] = result["models"]
    assert (result["task"], trained["preset"], trained["status"]) == (
        "classification",
        "linear-discriminant",
        "trained",
    )
    assert trained["validation"]["accuracy"] == pytest.approx(147 / 150)
    assert command("train", IRIS, *options)["models"][0]["validation"]["auc"] == pytest.approx(
        trained["validation"]["auc"]
    )
    assert command("predict", model, messy, "--output", output, "--json")["test"]["accuracy"] == pytest.approx(0.98)
    rows = list(openpyxl.load_workbook(output).active.iter_rows())
    assert [cell.value for cell in rows[0]][5:7] == ["种类", "predicted_种类"]
    assert rows[0][-1].value == "notes"
    assert [rows[7][0].value, rows[60][6].value, rows[150][6].value] == ["007", "None", "=维吉尼亚"]
    assert rows[150][6].data_type == "s"


def test_train_tests_selects_saves_and_prints_a_table(command, tmp_path):
    saved = tmp_path / "work.lsession"
    printed = command(
        "train", DIABETES, "--models", "linear,coarse-tree", "--test", 0.2, "--select", "ftest:3", "--save", saved
    )
    lines = printed.out.splitlines()
    assert "RMSE (test)" in lines[1]
    assert ["Linear" in lines[2], "Baseline" in lines[4]] == [True, True]
    assert saved.exists()


def test_rank_gives_matlabs_relieff_weights(command):
    features = command("rank", IRIS, "--response", "SPECIES", "--method", "relieff", "--json")["features"]
    assert [feature["score"] for feature in features] == pytest.approx([0.3754, 0.3590, 0.1399, 0.1226], abs=3e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "absent.csv"], "absent.csv"),
        (["train", IRIS, "--response", "Color"], "Color"),
        (["train", IRIS, "--models", "fine-treee"], "fine-treee"),
        (["train", IRIS, "--models", "stepwise-linear"], "regression model"),
        (["train", IRIS, "--task", "regression"], "Species"),
        (["train", IRIS, "--validation", "kfold:1"], "2 folds"),
        (["train", IRIS, "--exclude", "Nothing"], "Nothing"),
        (["train", IRIS, "--select", "magic:3"], "magic"),
        (["train", IRIS, "--select", "mrmr:0"], "Predictors to keep"),
        (["train", IRIS, "--test", "20"], "test share"),
        (["train", IRIS, "--positive", "rose"], "rose"),
        (["train", IRIS, "--export", "absent/model.lmodel"], "absent"),
        (["train", IRIS, "--models", "fine-tree", "--set", "max_splits=-1"], "splits"),
        (["predict", IRIS, IRIS, "--output", "out.csv"], "a .lmodel file"),
        (["predict", "model.lmodel", IRIS, "--output", "out.docx"], ".xlsx"),
        (["rank", IRIS, "--method", "ftest"], "ftest"),
        (["train", IRIS, "--type", "Speceis", "category"], "Speceis"),
        (["train", IRIS, "--set", "models=all"], "no setting named “models"),
        (["rank", IRIS, "--set", "method=nca"], "no setting named “method"),
        (["trian", IRIS], "trian"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(command, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = command(*arguments, status=2)
    assert cause in printed.err
    assert not printed.out


def test_the_installed_command_keeps_results_and_notices_apart(messy):
    done = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-m", "learnerapp", "train", messy, "--models", "coarse-tree"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "Coarse Tree" in done.stdout
    assert "编号" in done.stderr
    assert "编号" not in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux leaves these libraries to the system")
def test_a_missing_qt_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setitem(window._QT_LIBRARIES, "libabsent.so.7", "libabsent7")
    with pytest.raises(InputError, match=r"libabsent\.so\.7.*apt install libabsent7"):
        window.check_qt_libraries()


def test_a_closed_pipe_loses_neither_the_session_nor_the_model(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    files = ["--save", tmp_path / "a.lsession", "--export", tmp_path / "a.lmodel"]
    arguments = [sys.executable, "-m", "learnerapp", "train", IRIS, "--models", "fine-knn", "--jobs", "1", *files]
    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert b"Traceback" not in done.stderr or sys.platform == "win32"
    assert len(load_session(tmp_path / "a.lsession").study.trained) == 2
    assert load_model(tmp_path / "a.lmodel").rows == 150


def test_ctrl_c_saves_the_finished_models_and_a_typing_error_saves_nothing(command, tmp_path, monkeypatch):
    def interrupt(session):
        raise KeyboardInterrupt

    path = tmp_path / "a.lsession"
    monkeypatch.setattr(Session, "test", interrupt)
    command("train", IRIS, "--models", "fine-knn", "--test", "0.2", "--jobs", "1", "--save", path, status=1)
    command("train", IRIS, "--models", "fine-knnn", "--save", path, status=2)
    assert len(load_session(path).study.trained) == 2


def test_the_shared_options_go_with_every_command(command, tmp_path):
    shared, session = ["--seed", 1, "--jobs", 1, "--json"], tmp_path / "a.lsession"
    ranking = command("rank", IRIS, "--select", "anova:2", "--save", session, *shared)
    assert [feature["name"] for feature in ranking["features"]][:2] == ranking["selected"]
    assert (len(ranking["features"]), ranking["method"]) == (4, "anova")
    assert load_session(session).study.defaults.settings["top"] == 2
    assert command("inspect", IRIS, *shared)["rows"] == 150
    assert command("cluster", IRIS, "--clusters", 3, *shared)["clusters"] == 3
    command("train", IRIS, "--models", "fine-knn", "--save", session, "--export", tmp_path / "a.lmodel", *shared)
    assert command("predict", tmp_path / "a.lmodel", IRIS, "--output", tmp_path / "a.csv", *shared)["rows"] == 150
    report = command("report", session, "--output", tmp_path / "a.html", *shared)
    assert "Fine KNN" in Path(report["output"]).read_text(encoding="utf-8")


def test_slips_on_the_command_line_get_plain_answers(command, tmp_path):
    table = tmp_path / "a.xlsx"
    columns = {"工龄": range(30), "年龄": [20 + at * 7 % 31 for at in range(30)], "甲，乙": [1.5, 2, 4] * 10}
    pd.DataFrame(columns | {"y": ["a", "b"] * 15}).to_excel(table, index=False)
    assert "a .lmodel file" in command("predict", table, table, "--output", tmp_path / "p.csv", status=2).err
    assert "a .lsession file" in command("figure", table, "roc", "--output", tmp_path / "f.png", status=2).err
    assert (
        command("inspect", table).out.splitlines()[1]
        == 'sheet="Sheet1", header_row=1, decimal=".", task=classification'
    )
    assert column_names(columns, ("工龄，年龄", "甲，乙,工龄")) == ["工龄", "年龄", "甲，乙", "工龄"]
    with pytest.raises(InputError, match="plot39"):
        one_of("plot", "foo", [f"plot{at}" for at in range(40)])


@pytest.mark.parametrize(
    ("cell", "ending"),
    [("¥{}", "in all)."), ("{}%", "becomes a fraction."), ("({})", "Brackets mean a negative number.")],
)
def test_a_notice_explains_only_the_marks_that_the_cells_have(command, tmp_path, cell, ending):
    rows = (f"{cell.format(at + 0.5)},{at % 2}" for at in range(30))
    (tmp_path / "a.csv").write_text("\n".join(["x,y", *rows]), encoding="utf-8")
    [notice] = (text for text in command("inspect", tmp_path / "a.csv", "--json")["notices"] if "cells such" in text)
    assert notice.endswith(ending)


def test_without_dask_the_error_says_that_the_installers_lack_it(monkeypatch):
    monkeypatch.setattr("learnerapp.jobs.cluster.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"installers leave out.*installed with Python"):
        require_dask()
