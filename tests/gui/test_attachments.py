"""Files that need steps before they can be learned from, taken to saved predictions by clicking."""

import numpy as np
import pandas as pd

from learnerapp.gui.dialogs.new_session import NewSessionDialog
from tests.gui.stepping import (
    SHIFT,
    apply,
    click_cell,
    column_menu,
    described,
    frame,
    middle,
    step_dialog,
    type_formula,
)


def open_table(robot, path):
    robot.press("new")
    robot.choose_file(path)
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    return dialog


def add(robot, dialog, title):
    robot.click(dialog.steps.add_button)
    robot.choose_from_menu(title)


def predict(robot, source, output):
    robot.press("train-all")
    robot.settle()
    robot.press("predict")
    if source:
        robot.choose_file(source)
    robot.click(robot.panel("predict").predictor.save_button)
    robot.choose_file(output)
    robot.settle()
    assert robot.clicks <= 16
    return pd.read_csv(output)


def test_sheets_with_untidy_keys_and_blanks_for_zero(robot, tmp_path):
    random = np.random.default_rng(0)
    kinds = np.array(["高钾", "铅钡"])[np.arange(48) % 2]
    lead = np.where(kinds == "铅钡", random.uniform(20, 40, 48).round(2), np.nan)
    parts = pd.DataFrame({"SiO2": random.uniform(30, 50, 48).round(2), "PbO": lead, "CaO": random.uniform(1, 9, 48)})
    points = [f"{n:02}部位1" if n % 3 == 0 else f"{n:02}" for n in range(1, 41)]
    path = tmp_path / "附件.xlsx"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        parts[:40].assign(采样点=points)[["采样点", *parts]].to_excel(book, sheet_name="成分", index=False)
        pd.DataFrame({"文物编号": range(1, 41), "类型": kinds[:40]})[::-1].to_excel(
            book, sheet_name="文物", index=False
        )
        parts[40:].to_excel(book, sheet_name="未知", index=False)
    dialog = open_table(robot, path)
    column_menu(robot, dialog.sheet, "采样点", "Formula")
    step = step_dialog(robot)
    type_formula(robot, step, "NUMBER([采样点], 1)")
    apply(robot, step)
    assert dialog.target.values["response"] == "CaO"
    robot.click(dialog.join_button)
    apply(robot, step_dialog(robot))
    add(robot, dialog, "Blanks Mean")
    apply(robot, step_dialog(robot))
    apply(robot, dialog)
    assert frame(robot)["类型"].tolist() == list(kinds[:40])
    np.testing.assert_array_equal(frame(robot).PbO, np.nan_to_num(lead[:40]))
    assert predict(robot, path, tmp_path / "out.csv")["predicted_类型"].tolist() == list(kinds[40:])


def test_invoices_are_summed_and_joined_to_their_companies_in_a_session(robot, tmp_path):
    random = np.random.default_rng(0)
    firms = pd.DataFrame({"firm": [f"E{n}" for n in range(120)], "staff": random.uniform(5, 90, 120).round(1)})
    firms["rating"] = np.array(["A", "B"])[np.arange(120) % 2]
    owners = random.integers(0, 120, 200_000)
    invoices = pd.DataFrame(
        {"seller": firms.firm.to_numpy()[owners], "amount": random.normal(50 + owners % 2 * 9).round(2)}
    )
    firms.assign(rating=firms.rating.mask(firms.index >= 110)).to_csv(tmp_path / "firms.csv", index=False)
    invoices.to_csv(tmp_path / "invoices.csv", index=False)
    apply(robot, open_table(robot, tmp_path / "firms.csv"))
    robot.press("step-join")
    robot.choose_file(tmp_path / "invoices.csv")
    join = step_dialog(robot)
    assert "several rows" in join.error.text()
    robot.click(join.editors["file"].aggregate_button)
    apply(robot, step_dialog(robot))
    apply(robot, join)
    np.testing.assert_allclose(frame(robot).amount_sum, invoices.groupby("seller").amount.sum()[firms.firm])
    assert predict(robot, None, tmp_path / "out.csv").predicted_rating.tolist() == list(firms.rating[110:])

    robot.context.open_panel("data")
    robot.click(robot.panel("data").steps.tools["edit"])
    join = step_dialog(robot)
    robot.click(join.editors["file"].steps.tools["edit"])
    inner = step_dialog(robot)
    header = inner.editors["columns"].view.horizontalHeader()
    header.sectionClicked.emit(7)
    apply(robot, inner)
    apply(robot, join)
    np.testing.assert_allclose(frame(robot).amount_max, invoices.groupby("seller").amount.max()[firms.firm])
    assert robot.context.study.steps[0].file == "invoices.csv"


def test_many_descriptors_in_one_file_and_five_labels_in_another(robot, tmp_path):
    random = np.random.default_rng(0)
    values = pd.DataFrame(random.normal(size=(70, 700)).round(3)).add_prefix("d")
    values.insert(0, "SMILES", [f"C{n}O" for n in range(70)])
    labels = (values.iloc[:, 1:6] > 0).astype(int).set_axis(["Caco", "CYP", "hERG", "HOB", "MN"], axis=1)
    values[:60].to_csv(tmp_path / "descriptors.csv", index=False)
    values[60:].to_csv(tmp_path / "new.csv", index=False)
    pd.concat([values.SMILES, labels], axis=1)[:60].to_csv(tmp_path / "labels.csv", index=False)
    dialog = open_table(robot, tmp_path / "descriptors.csv")
    add(robot, dialog, "Join")
    robot.choose_file(tmp_path / "labels.csv")
    apply(robot, step_dialog(robot))
    click_cell(robot, dialog.columns.view, 701, 1)
    click_cell(robot, dialog.columns.view, 705, 1, SHIFT)
    robot.right_click(dialog.columns.view.viewport(), middle(dialog.columns.view, 703, 1))
    robot.choose_from_menu("Use as Response")
    apply(robot, dialog)
    assert list(robot.context.study.setup.targets) == list(labels)
    assert robot.context.study.setup.predictors == tuple(values.columns[1:])
    predicted = predict(robot, tmp_path / "new.csv", tmp_path / "out.csv")
    assert (predicted[[f"predicted_{name}" for name in labels]].to_numpy() == labels[60:].to_numpy()).mean() > 0.8


def test_a_table_that_cannot_be_trained_on_yet_gets_its_steps_from_a_file(robot, tmp_path):
    long = pd.DataFrame({f"s{n}": [n % 7 + 0.5, n * 1.5] for n in range(12)}).assign(name=["x", "y"])
    long[["name", *long.columns[:-1]]].to_csv(tmp_path / "wide.csv", index=False)
    (tmp_path / "steps.json").write_text('[{"step": "transpose"}]')
    dialog = open_table(robot, tmp_path / "wide.csv")
    assert not dialog.ok.isEnabled()
    add(robot, dialog, "Load Steps")
    robot.choose_file(tmp_path / "steps.json")
    apply(robot, dialog)
    assert frame(robot).y.tolist() == [n * 1.5 for n in range(12)]


def test_a_repair_is_a_step_that_stays_removed(robot, tmp_path):
    labels = ["Good", "Good", "good", "poor", "poor"] * 6
    pd.DataFrame({"x": np.arange(30) * 0.7, "grade": labels}).to_csv(tmp_path / "t.csv", index=False)
    dialog = open_table(robot, tmp_path / "t.csv")
    assert dialog.steps.list.item(0).text() == "In grade: good → Good"
    robot.click(dialog.steps.tools["remove"])
    apply(robot, dialog)
    assert (described(robot), frame(robot).grade.tolist()) == ([], labels)
