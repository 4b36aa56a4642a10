"""Adding to the report and arranging it, through the real window."""

import docx
import numpy as np
import pandas as pd
from PySide6.QtCore import QModelIndex, QPoint
from PySide6.QtWidgets import QFileDialog, QPushButton, QTableView

from learnerapp.api.inputs import as_table
from learnerapp.api.session import Session
from learnerapp.data.checks.examination import examine
from learnerapp.data.checks.roles import Roles
from learnerapp.gui.documents import begin_session
from learnerapp.study.new import examined_studies
from learnerapp.study.revision import Change, carried, revised
from tests.gui.test_reading_models import opened, trained

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(40, 3)), columns=["a", "b", "c"]).eval("y = 2 * a - b + c").drop(columns="c")


def add_from(robot, id):
    panel = opened(robot, id)
    robot.settle()
    robot.click(next(b for b in panel.findChildren(QPushButton) if b.text() == "Add to Report" and b.isVisible()))


def listed(panel):
    return [panel.list.item(index).text() for index in range(panel.list.count())]


def captions(path):
    return [each.text for each in docx.Document(str(path)).paragraphs if each.style.name == "Caption"]


def test_what_is_added_ordered_and_captioned_is_saved_and_reported(robot, begin, tmp_path):
    session = begin(FRAME)
    trained(robot, "linear")
    for id in ("qq", "qq", "results", "equation", "summary", "description"):
        add_from(robot, id)
    panel, title = opened(robot, "report"), session.card.title
    robot.settle()
    assert listed(panel) == [
        "Descriptive statistics",
        "Main results in words",
        "Comparison of models",
        f"Performance, with intervals · {title}",
        "Predicted vs. actual",
        "Residuals",
        f"Coefficients · {title}",
        "Equation",
        f"Normal Q-Q plot · {title}",
    ]
    panel.list.setCurrentRow(3)
    for _ in range(5):
        robot.click(panel.remove_button)
    robot.press("undo")
    robot.settle()
    assert listed(panel)[3:] == ["Equation", f"Normal Q-Q plot · {title}"]
    panel.list.setCurrentRow(4)
    robot.enter(panel.caption, "残差 <b>of mine</b>")
    robot.click(panel.up_button)
    assert panel.caption.text() == "残差 <b>of mine</b>"
    panel.list.model().moveRow(QModelIndex(), 3, QModelIndex(), 0)
    robot.settle()
    robot.click(panel.add_button)
    robot.choose_from_menu("Collinearity")
    robot.settle()
    robot.click(panel.save_button)
    assert robot.find(QFileDialog).defaultSuffix() == "docx"
    robot.choose_file(tmp_path / "paper.docx")
    robot.settle()
    found = captions(tmp_path / "paper.docx")
    assert found[0] == "Figure 1. 残差 <b>of mine</b>"
    assert [text.split()[2] for text in found[1:]] == ["Characteristics", "Variance", "Comparison"]

    robot.press("save")
    robot.choose_file(tmp_path / "work.lsession")
    robot.settle()
    with Session.open(tmp_path / "work.lsession", jobs=1) as reopened:
        assert reopened.study.report == session.study.report
        reopened.report(tmp_path / "again.docx")
    assert captions(tmp_path / "again.docx") == found
    [changed] = carried(revised([session.study], Change(predictors={"b": False})), [session.study])
    assert changed.report == session.study.report
    robot.click(panel.restore_button)
    assert session.study.report is None


def test_any_table_can_be_copied_in_and_a_plot_needs_no_model(robot, tmp_path):
    begin_session(robot.context, examined_studies(examine(as_table(FRAME), choose=lambda table: Roles({}))))
    view = next(each for each in opened(robot, "description").findChildren(QTableView))
    robot.settle()
    robot.right_click(view.viewport(), QPoint(20, 10))
    robot.choose_from_menu("Add to Report")
    add_from(robot, "correlation")
    robot.settle()
    robot.press("report")
    robot.choose_file(tmp_path / "paper.docx")
    robot.settle()
    assert [text.split()[:3] for text in captions(tmp_path / "paper.docx")] == [
        ["Table", "1.", "Descriptive"],
        ["Figure", "1.", "Correlation"],
    ]
    [table] = docx.Document(str(tmp_path / "paper.docx")).tables
    assert [row.cells[0].text for row in table.rows[1:]] == [view.model().index(row, 0).data() for row in range(3)]


def test_the_tables_of_the_data_tab_can_be_added(robot, begin):
    session = begin(FRAME)
    panel = opened(robot, "data")
    for view in (panel.columns, panel.view):
        robot.settle()
        at = view.visualRect(view.model().index(0, 0)).center()
        robot.click(view.viewport(), at)
        robot.right_click(view.viewport(), at)
        robot.choose_from_menu("Add to Report")
    assert [(item.name, len(item.cells)) for item in session.study.report if item.cells] == [
        ("Columns", 4),
        ("Table", 41),
    ]
