"""Sessions with steps or several responses, begun without the dialog."""

from unittest.mock import patch

from learnerapp import Session
from learnerapp.gui.documents import begin_session
from learnerapp.session import cards


def begin_with(robot, data, response, models=("linear", "fine-tree"), trained=True, **options):
    # The API logs its notices, and the window's log is for faults.
    with patch("learnerapp.api.inputs._log"), Session(data, response, **options) as session:
        studies = [live.study for live in session.lives]
    begin_session(robot.context, studies)
    sessions = robot.context.project.sessions
    for each in sessions:
        cards.delete(each, [c.number for c in each.study.cards[1:] if c.recipe.preset_id not in models])
    if trained:
        robot.press("train-all")
    robot.settle()
    return sessions


def select_preset(robot, preset):
    robot.select(next(card.number for card in robot.context.study.cards if card.recipe.preset_id == preset))


def texts(column):
    return [column.text(row) for row in range(len(column.values))]
