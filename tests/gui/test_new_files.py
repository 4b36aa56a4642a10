"""A file to predict, in the window."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from learnerapp.session import cards
from learnerapp.session.training import train


def test_a_file_to_predict_waits_for_its_question_to_be_answered(robot, begin, tmp_path):
    loads = [1.5 + n * 7 % 30 / 10 for n in range(30)]
    session = begin(pd.DataFrame({"load": loads, "y": [2 * load for load in loads]}))
    train(session, cards.add_presets(session, ["linear"]))
    robot.settle()
    (tmp_path / "new.txt").write_text("id\tload\na\t2,500\n")
    robot.press("predict")
    predictor = robot.panel("predict").predictor
    robot.click(predictor.open_button)
    robot.choose_file(tmp_path / "new.txt")
    robot.settle()
    assert "2,500 a decimal mark" in predictor.stage.message.text()
    assert not predictor.save_button.isEnabled()
    for choice, expected in [("2,500 is 2.5", 5), ("2,500 is 2500", 5000)]:
        robot.choose(predictor.file.reader.fields["answer:decimal"], choice)
        robot.settle()
        assert predictor.prediction.table.column("predicted_y").values == pytest.approx([expected])


def test_predictions_never_replace_the_file_that_was_predicted(robot, begin, tmp_path):
    session = begin("iris", trained=True, models=("coarse-tree",))
    path, text = tmp_path / "new.csv", f"{','.join(session.study.dataset.names)}\n5.1,3.5,1.4,0.2\n"
    path.write_text(text)
    robot.press("predict")
    robot.choose_file(path)
    robot.click(robot.panel("predict").predictor.save_button)
    robot.choose_file(path)
    assert [each.text() for each in robot.find(QMessageBox).buttons()] == ["Choose Another Name…", "Cancel"]
    robot.answer("Cancel")
    assert path.read_text() == text
