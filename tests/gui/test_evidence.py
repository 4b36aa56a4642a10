"""What a reviewer asks of a classifier, by clicking: intervals, a threshold, overlays and a paired test."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from scipy.special import expit

from learnerapp.learn.metrics.predictions import ThresholdRule
from learnerapp.plots.specs.marks import Line
from tests.gui.sessions import begin_with, select_preset


def patients(seed, rows):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 2))
    ill = random.random(rows) < expit(2 * x[:, 0] - 1)
    return pd.DataFrame({"marker": x[:, 0], "age": x[:, 1], "state": np.where(ill, "ill", "well")})


def shown(view):
    model = view.model()
    rows = ([model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount()))
    return {first: others for first, *others in rows}


def opened(robot, id):
    robot.context.open_panel(id)
    return robot.panel(id)


def legend(panel):
    return {mark.name: mark.note for mark in panel.figure.chart.marks if isinstance(mark, Line)}


def test_a_classifier_is_given_its_evidence(robot):
    models = ("logistic-regression", "coarse-tree")
    [session] = begin_with(robot, patients(0, 160), "state", models, test={"Other clinic": patients(1, 80)})
    robot.press("test-all")
    select_preset(robot, "logistic-regression")

    summary = opened(robot, "summary")
    robot.choose(summary.decision.fields["goal"], "Wanted sensitivity")
    robot.enter(summary.decision.fields["wanted"], "0.95")
    robot.settle()
    summary.decision.for_all.click()
    robot.settle()
    assert [card.threshold for card in session.study.cards] == [None, *[ThresholdRule("sensitivity", 0.95)] * 2]
    assert session.card.score("recall") == pytest.approx(0.95, abs=0.05)
    threshold = session.card.tests["Other clinic"].predictions.decision.threshold
    assert summary.decision.fields["threshold"].placeholderText() == f"{threshold:.4g} (auto)"
    auc, external_auc = shown(summary.scores.metrics)["AUC"][:2]
    assert "–" in auc
    robot.context.project.undo()
    robot.settle()
    assert sum(card.threshold is not None for card in session.study.cards) == 1

    roc = opened(robot, "roc")
    robot.click(roc.form.fields["sets"].boxes["Other clinic"])
    robot.settle()
    assert legend(roc) == {"Validation": f"AUC {auc}", "Other clinic": f"AUC {external_auc}"}

    robot.pick("plots", "decision-curve")
    curve, (_baseline, *cards) = robot.panel("decision-curve"), session.study.cards
    robot.click(curve.form.fields["overlay"])
    robot.settle()
    robot.click(curve.form.fields["models"].boxes[cards[0].number])
    robot.settle()
    assert list(legend(curve)) == [cards[1].title, "Treat all", "Treat none"]

    robot.pick("plots", "calibration")
    assert legend(robot.panel("calibration"))["Slope"] == shown(summary.scores.metrics)["Calibration slope"][0]

    results = opened(robot, "results")
    robot.click(results.columns)
    for word, id in (
        ("灵敏度", "recall"),
        ("敏感度", "recall"),
        ("召回率", "recall"),
        ("ppv", "precision"),
        ("NPV", "npv"),
    ):
        results.chooser.search.setText(word)
        assert results.chooser.items()[0][0].id == id
    for word in ("sensitivity", "clinic"):
        results.chooser.search.clear()
        QTest.keyClicks(results.chooser.search, f"{word}\r")
    results.chooser.search.setText("npv")
    tree, (_offer, item) = results.chooser.tree, results.chooser.items()[0]
    name, box = tree.visualItemRect(item).center(), tree.visualItemRect(item).topLeft() + QPoint(10, 10)
    for place, ticked in ((name, True), (box, False), (box, True), (name, False)):
        robot.click(tree.viewport(), place)
        assert ("npv" in [measure.id for measure in results.model.columns]) == ticked
    robot.enter(results.chooser.form.fields["beta"], "1.5")
    results.chooser.close()
    robot.settle()
    assert {"recall", "recall_test", "auc_test"} <= {measure.id for measure in results.model.columns}
    assert "F1.5" in [measure.label for measure in results.model.columns]
    assert session.card.result.validation.predictions.decision.beta == 1.5
    assert {auc, external_auc} <= set(shown(results.view)[session.card.number])

    robot.click(results.compare)
    pair = robot.panel("pair")
    robot.choose(pair.form.fields["set"], "Other clinic")
    robot.settle()
    first, *_rest, method = shown(pair.view)["AUC"]
    assert (first, method) == (external_auc.split()[0], "DeLong")
