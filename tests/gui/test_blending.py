"""Auto and Blend, by clicking."""

from learnerapp.gui.dialogs.blend import BlendDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.session import cards
from learnerapp.study.automatic import automatic_values


def test_auto_shows_its_members_and_tunes_the_leading_one(robot, begin):
    session = begin("diabetes")
    robot.pick("models", "auto")
    robot.press("train")
    robot.settle()
    scores = robot.panel("summary").scores
    robot.click(scores.tabs, scores.tabs.tabRect(2).center())
    robot.settle()
    members = scores.members
    assert members.visibleRegion().boundingRect().contains(members.visualRect(members.model().index(1, 0)))
    assert members.model().rowCount() == len(session.card.recipe.mixture.recipes) > 1
    robot.press("tune")
    dialog = robot.find(TuneDialog)
    assert session.card.recipe.mixture.recipes[0].preset.name in dialog.windowTitle()
    robot.click(dialog.cancel)


def test_ticked_models_are_blended(robot, begin):
    session = begin("iris")
    for id in ("linear-discriminant", "fine-tree", "coarse-tree"):
        robot.pick("models", id)
        robot.press("train")
        robot.settle()
    robot.pick("models", "blend")
    dialog = robot.find(BlendDialog)
    assert len(dialog.list.model.ticked) == 2
    robot.click(dialog.list.untick)
    robot.click(dialog.ok)
    assert "at least two" in dialog.error.text()
    robot.click(dialog.list.tick)
    robot.click(dialog.ok)
    robot.settle()
    assert len(session.card.recipe.members) == 3
    assert session.card.score("accuracy") > 0.9


def test_a_calibrated_model_shows_its_automatic_values_and_says_why_it_has_no_drawing(robot, begin):
    session = begin("iris", models=("ridge-logistic-regression", "coarse-tree"))
    cards.set_options(session, {"calibrate": True})
    robot.press("train-all")
    robot.settle()
    assert "lambda" in automatic_values(session.study, session.study.card("2.1"))
    robot.select("2.2")
    for id, advice in (("tree", "Turn “Calibrate probabilities” off"), ("forest", "Logistic Regression")):
        robot.context.open_panel(id)
        assert advice in robot.panel(id).stage.message.text()
