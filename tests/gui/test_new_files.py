"""Questions about a file to predict, in the window."""

import pandas as pd
import pytest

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
