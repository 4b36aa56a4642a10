"""Searches and feature selection, by clicking."""

from learnerapp.gui.dialogs.features import FeaturesDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.gallery import model_sections
from learnerapp.plots.specs.marks import Heatmap, Line
from learnerapp.study.study import Status
from learnerapp.study.verdicts import score_warnings


def kinds(panel):
    return {type(mark) for mark in panel.figure.chart.marks}


def test_an_edited_grid_is_run_extended_refined_and_picked_from(robot, begin):
    session = begin("diabetes")
    robot.pick("models", "medium-gaussian-svm")
    robot.press("tune")
    dialog = robot.find(TuneDialog)
    box, scale = dialog.editors["box"], dialog.editors["kernel_scale"]
    robot.click(dialog.editors["epsilon"].searched)
    robot.enter(scale.values, "3, six")
    robot.click(dialog.ok)
    assert "six" in dialog.error.text()
    robot.enter(scale.values, "3，6")
    robot.choose(box.mode, "Log range")
    robot.enter(box.low, "0.01")
    robot.enter(box.high, "1")
    box.points.setValue(3)
    robot.settle()
    assert dialog.forecast.text().startswith("Fits: 30.")
    robot.click(dialog.ok)
    panel = robot.panel("search")
    first = panel.card
    assert [tuple(trial.point.values()) for trial in first.search.trials] == [
        (b, s) for b in (0.01, 0.1, 1) for s in (3, 6)
    ]
    assert Heatmap in kinds(panel)
    assert "edge" in panel.note.text()

    robot.click(panel.extend_button)
    robot.settle()
    second = panel.card
    assert second.search.trials[:6] == first.search.trials
    assert second.recipe.settings["box"] == 100
    assert second.score("rmse") < first.score("rmse") - 10
    robot.click(panel.refine_button)
    robot.settle()
    third = panel.card
    assert third.result.validation.values["rmse"] <= second.result.validation.values["rmse"]

    robot.click(panel.figure, panel.figure.place_of(0, 0).toPoint())
    trial = third.search.trials[panel.points.table_row(panel.view.selected_rows()[0])]
    robot.click(panel.adopt_button)
    assert session.card.score("rmse") == trial.score
    assert "optimistic-point" in {caution.message.id for caution in score_warnings(session.study, session.card)}


def test_stop_keeps_the_best_point_so_far_of_an_optimizable_model(robot, begin):
    session = begin("breast-cancer")
    assert (
        sum(
            entry.id.startswith("optimizable") for _title, entries in model_sections(robot.context) for entry in entries
        )
        == 10
    )
    robot.pick("models", "optimizable-medium-neural-network")
    robot.press("tune")
    dialog = robot.find(TuneDialog)
    robot.enter(dialog.form.fields["iterations"], "4000")
    robot.click(dialog.ok)
    panel = robot.window.central.workspace.panel("search")
    robot.wait_until(lambda: panel.stage.ready, "the first points")
    robot.press("stop")
    robot.settle()
    card = panel.card
    assert [other for other in session.study.cards if other.search] == [card]
    assert (card.status, card.search.complete) == (Status.TRAINED, False)
    assert card.result.validation.values["accuracy"] == max(trial.score for trial in card.search.trials)
    assert "cut short" in panel.note.text()
    assert Line in kinds(panel)


def test_the_ranking_panel_compares_methods_and_keeps_predictors_honestly_or_says_it_does_not(robot, begin):
    session = begin(trained=True, test_share=0.2)
    robot.select("2.4")
    robot.press("show-ranking")
    panel = robot.panel("ranking")
    robot.choose(panel.method.fields["method"], "ReliefF")
    robot.click(panel.beside["anova"])
    robot.settle()
    assert [mark.name for mark in panel.figure.chart.marks] == ["ReliefF", "ANOVA"]
    assert panel.list.model.ticked == {"PetalLength", "PetalWidth"}

    robot.click(panel.top_button)
    robot.press("train-all")
    robot.settle()
    honest = session.card
    assert (honest.recipe.settings["select"], honest.result.kept.tolist()) == ("relieff", [0, 0, 1, 1])
    assert panel.list.model.table.columns[-1].values.tolist() == [100, 100, 0, 0]
    assert score_warnings(session.study, honest) == []

    robot.click(panel.fixed_button)
    robot.press("train-all")
    robot.settle()
    assert session.card.recipe.predictors == ("PetalLength", "PetalWidth")
    assert [caution.message.id for caution in score_warnings(session.study, session.card)] == ["optimistic-selection"]

    robot.click(panel.curve_button)
    [line] = [mark for mark in robot.panel("search").figure.chart.marks if isinstance(mark, Line)]
    assert line.x.tolist() == [1, 2, 3, 4]
    assert line.y[[1, 3]].tolist() == [honest.score("accuracy"), session.study.card("2.4").score("accuracy")]


def test_predictors_are_ticked_in_bulk_and_none_is_refused(robot, begin):
    session = begin()
    robot.press("features")
    dialog = robot.find(FeaturesDialog)
    robot.click(dialog.list.untick)
    robot.click(dialog.ok)
    assert "at least one" in dialog.error.text()
    robot.enter(dialog.list.filter, "sepal")
    robot.click(dialog.list.tick)
    robot.choose(dialog.form.fields["select"], "ReliefF")
    robot.enter(dialog.ranker.fields["neighbors"], "5")
    robot.click(dialog.ok)
    recipe = session.card.recipe
    assert (recipe.predictors, recipe.ranker_settings) == (("SepalLength", "SepalWidth"), {"neighbors": 5})
    assert not recipe.predictors_from_ranking
