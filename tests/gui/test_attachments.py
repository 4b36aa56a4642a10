"""Files that need steps before they can be learned from, taken to saved predictions by clicking."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QComboBox

from learnerapp import load_model
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from tests.gui.stepping import (
    SHIFT,
    apply,
    cell_menu,
    click_cell,
    data_panel,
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


def write_book(path, **sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for name, sheet in sheets.items():
            sheet.to_excel(book, sheet_name=name, index=False)
    return path


def choose(robot, form, text):
    robot.choose(next(box for box in form.findChildren(QComboBox) if box.findText(text) >= 0), text)
    robot.settle()


def predict(robot, source):
    robot.press("train-all")
    robot.settle()
    robot.press("predict")
    robot.choose_file(source)
    return robot.panel("predict").predictor


def saved(robot, output):
    robot.click(robot.panel("predict").predictor.save_button)
    robot.choose_file(output)
    robot.settle()
    return pd.read_csv(output)


def test_sheets_with_untidy_keys_and_blanks_for_zero(robot, tmp_path):
    random = np.random.default_rng(0)
    kinds = np.array(["高钾", "铅钡"])[random.integers(0, 2, 40)]
    relics = pd.DataFrame({"文物编号": range(1, 41), "纹饰": random.choice(list("ABC"), 40), "类型": kinds})
    relics["表面风化"] = random.choice(["风化", "无风化"], 40)
    ends = {3: ["部位1", "部位2"], 6: ["部位1", "部位2"], 8: ["", "严重风化点"], 29: ["", "未风化点"]}
    points = [(n, f"{n:02}{end}") for n in range(1, 41) for end in ends.get(n, [""])]
    truth = np.array([*(kinds[n - 1] for n, _name in points), *kinds[:8]])
    parts = pd.DataFrame(random.uniform(1, 9, (52, 4)), columns=["CaO", "CuO", "K2O", "PbO"])
    parts = parts.assign(K2O=parts.K2O.where(truth == "高钾"), PbO=(parts.PbO + 25).where(truth == "铅钡"))
    parts = parts.assign(SiO2=random.uniform(97, 100, 52) - parts.sum(axis=1) - 25 * (parts.index == 17)).round(2)
    measured = pd.concat([pd.DataFrame(points, columns=["文物编号", "文物采样点"]), parts[:44]], axis=1)
    unknown = parts[44:].assign(文物编号=[f"A{n}" for n in range(8)], 表面风化="风化")[["文物编号", "表面风化", *parts]]
    path = write_book(tmp_path / "附件.xlsx", 表单1=relics, 表单2=measured.iloc[:, 1:], 表单3=unknown)

    dialog = open_table(robot, path)
    robot.click(dialog.join_button)
    join = step_dialog(robot)
    assert "open that table first" in join.editors["file"].advice.text()
    robot.click(join.cancel)
    choose(robot, dialog.reader, "表单2")
    assert [step.id for step in dialog.host.state.steps] == ["blanks"]
    robot.click(dialog.join_button)
    robot.click(step_dialog(robot).editors["file"].number_button)
    robot.settle()
    apply(robot, step_dialog(robot))
    add(robot, dialog, "Filter Rows")
    step = step_dialog(robot)
    type_formula(robot, step, "AND(SUM([CaO]:[SiO2]) >= 85, SUM([CaO]:[SiO2]) <= 105)")
    apply(robot, step)
    choose(robot, dialog.target, "类型")
    apply(robot, dialog)
    by_hand = measured.fillna(0).merge(relics, how="left").drop(17)
    for name in (*parts, *relics):
        assert frame(robot)[name].tolist() == by_hand[name].tolist()
    assert set(robot.context.study.setup.predictors) == {*parts, "纹饰", "表面风化"}
    robot.click(predict(robot, path).retrain_button)
    assert saved(robot, tmp_path / "out.csv")["predicted_类型"].tolist() == list(kinds[:8])
    assert robot.clicks <= 21


def test_valid_invoices_are_summed_by_company_in_both_workbooks(robot, drafts, tmp_path):
    drafts("quick")
    random = np.random.default_rng(0)
    firms = pd.DataFrame({"企业代号": [f"E{n}" for n in range(60)], "是否违约": random.choice(["是", "否"], 60)})
    invoices = firms.loc[np.repeat(firms.index, 20)].reset_index(drop=True)
    void = invoices.index % 7 == 1
    invoices["发票号码"] = random.integers(10**7, 10**8, len(invoices))
    # Void invoices that were counted would hide the difference between the classes.
    amounts = random.normal(np.where(invoices.pop("是否违约") == "是", 50, 90)) + void * 900
    invoices = invoices.assign(金额=amounts.round(2), 发票状态=np.where(void, "作废发票", "有效发票"))
    known = write_book(tmp_path / "附件1.xlsx", 企业=firms[:50], 发票=invoices[:1000])
    others = write_book(tmp_path / "附件2.xlsx", 企业=firms[50:][["企业代号"]], 发票=invoices[1000:])

    dialog = open_table(robot, known)
    robot.click(dialog.join_button)
    join = step_dialog(robot)
    assert "several rows" in join.error.text()
    cell_menu(robot, join.editors["file"].sheet, 1, "发票状态", "Remove Rows with “作废发票”")
    robot.settle()
    robot.click(join.editors["file"].aggregate_button)
    for each in (step_dialog(robot), join, dialog):
        apply(robot, each)
    valid = invoices[~void].groupby("企业代号")["金额"]
    assert robot.context.study.setup.predictors == ("企业代号_count", "金额_sum", "金额_mean")
    np.testing.assert_allclose(frame(robot)["金额_sum"], valid.sum()[firms["企业代号"][:50]])
    predict(robot, others)
    assert saved(robot, tmp_path / "out.csv")["predicted_是否违约"].tolist() == list(firms["是否违约"][50:])
    assert robot.clicks <= 14

    robot.click(data_panel(robot).steps.tools["edit"])
    join = step_dialog(robot)
    robot.click(join.editors["file"].steps.tools["edit"])
    inner = step_dialog(robot)
    inner.editors["columns"].view.horizontalHeader().sectionClicked.emit(7)
    apply(robot, inner)
    apply(robot, join)
    np.testing.assert_allclose(frame(robot)["金额_max"], valid.max()[firms["企业代号"][:50]])


def test_descriptors_in_one_workbook_and_five_labels_in_another(robot, drafts, tmp_path):
    drafts("quick")
    random = np.random.default_rng(0)
    values = pd.DataFrame(random.normal(size=(70, 40))).add_prefix("d")
    values = (values + np.sign(values)).round(3)
    values.insert(0, "SMILES", [f"C{n}O" for n in range(70)])
    labels = (values.iloc[:, 1:6] > 0).astype(int).set_axis(["Caco", "CYP", "hERG", "HOB", "MN"], axis=1)
    keyed = pd.concat([values.SMILES, labels], axis=1)
    descriptors = write_book(tmp_path / "descriptors.xlsx", training=values[:60], test=values[60:])
    write_book(tmp_path / "labels.xlsx", training=keyed[:60][::-1], test=keyed[60:][["SMILES"]])

    dialog = open_table(robot, descriptors)
    robot.click(dialog.join_button)
    join = step_dialog(robot)
    robot.click(join.editors["file"].file_button)
    robot.choose_file(tmp_path / "labels.xlsx")
    apply(robot, join)
    robot.wait_until(lambda: dialog.columns.view.rowAt(0) > 20, "the labels to come into view")
    click_cell(robot, dialog.columns.view, 41, 1)
    click_cell(robot, dialog.columns.view, 45, 1, SHIFT)
    robot.right_click(dialog.columns.view.viewport(), middle(dialog.columns.view, 43, 1))
    robot.choose_from_menu("Use as Response")
    apply(robot, dialog)
    assert described(robot) == ["Join labels.xlsx – training on SMILES"]
    assert robot.context.study.steps[0].file == "labels.xlsx"
    assert list(robot.context.study.setup.targets) == list(labels)
    assert robot.context.study.setup.predictors == tuple(values.columns[1:])
    predict(robot, descriptors)
    predicted, names = saved(robot, tmp_path / "out.csv"), [f"predicted_{name}" for name in labels]
    assert predicted.SMILES.tolist() == values.SMILES[60:].tolist()
    np.testing.assert_array_equal(predicted[names], labels[60:])
    assert robot.clicks <= 16
    robot.press("export-model")
    robot.choose_file(tmp_path / "five.lmodel")
    robot.settle()
    np.testing.assert_array_equal(load_model(tmp_path / "five.lmodel").predict(values[60:])[names], labels[60:])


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
    dialog.resize(1300, 700)
    robot.settle()
    robot.click(dialog.steps.tools["remove"])
    apply(robot, dialog)
    assert (described(robot), frame(robot).grade.tolist()) == ([], labels)
