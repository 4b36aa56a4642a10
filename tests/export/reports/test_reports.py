"""What a report holds, against independent sources."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import r2_score, recall_score, roc_auc_score

from learnerapp.common.display_names import DisplayName
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import set_language
from learnerapp.export.reports.catalogue import PARTS
from learnerapp.export.reports.content import compose, compose_several
from learnerapp.export.reports.document import Figure, Grid, Items, MathDisplay, Paragraph
from learnerapp.export.reports.items import added, contents, removed, reordered, shown_places
from learnerapp.export.reports.typesetting import typeset
from learnerapp.export.reports.writing import write_report
from learnerapp.learn.fitting import fit_dataset
from learnerapp.study.figures import FigureSpec, Presentation
from learnerapp.study.final import all_rows
from learnerapp.study.report_items import ReportItem
from tests.export.reports.reading import NAME, of_kind, saved_studies, table, value
from tests.plots.specs.studies import make_study


def only(study, *items):
    return replace(study, report=items)


@pytest.mark.parametrize("retrained", [False, True])
def test_the_coefficients_and_the_equation_are_those_of_the_fit_that_was_tested(study, retrained):
    study = only(study, ReportItem("coefficients"), ReportItem("equation"))
    card = replace(study.card("2"), tests={}, fitted=None)
    data = study.dataset.take(study.problem.split.rows)
    card = replace(card, final=fit_dataset(all_rows(study), card.recipe, 7)) if retrained else card
    x = np.where(np.isnan(data.x), np.nanmedian(data.x, axis=0), data.x)
    document, expected = compose(replace(study, cards=(card,)), card), sm.OLS(data.y, sm.add_constant(x)).fit()
    grid = table(document, "Coefficients")
    found = [[value(cell) for cell in row[1:3]] for row in grid.rows[1:]]
    np.testing.assert_allclose(found, np.column_stack([expected.params, expected.bse]), rtol=5e-3)
    assert [row[-1] for row in grid.rows[1:]] == [f"{expected.pvalues[0]:.3f}", "<0.001", "<0.001"]
    assert f"F(2, {len(data) - 3}) = {expected.fvalue:.4g}, p < 0.001" in grid.note
    assert "all 60 training" in grid.note
    assert any("retrained on 110" in each.text for each in of_kind(document, Paragraph)) == retrained
    parts = [part for line in of_kind(document, MathDisplay)[0].lines for part in line]
    numbers = [abs(value(part.text)) for part in parts if part.kind == "number"]
    np.testing.assert_allclose(numbers, abs(expected.params), rtol=1e-3)
    assert [part.text for part in parts if part.text in "+−"][-2:] == ["+", "−"]


def test_a_report_scores_the_test_sets_that_have_no_score(study):
    study, tested = only(study, ReportItem("performance")), study.card("2")
    card = replace(tested, tests={}, fitted=None)
    found = table(compose(replace(study, cards=(card,)), card), "Performance")
    assert len(found.rows[0]) == 4 and found.rows == table(compose(study, tested), "Performance").rows


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_added_analyses_are_in_the_methods_with_their_references(study, language, chinese):
    set_language(language)
    panels = FigureSpec("importance"), FigureSpec("shapley-summary"), FigureSpec("dependence")
    items = ReportItem(figure=FigureSpec("combined", panels=panels)), ReportItem(figure=FigureSpec("elbow"))
    texts = [each.text for each in of_kind(compose(only(study, *items), study.card("2")), Paragraph)]
    assert [text.split(",")[0] for text in texts[-4:]] == ["Breiman", "Friedman", "Lundberg", "Rousseeuw"]


def test_the_panels_of_a_figure_share_an_edited_label(study):
    edits = {"predicted-actual": {"x:True 产率": "Measured", "x_low:True 产率": 1.0}}
    study = only(replace(study, presentation=replace(study.presentation, edits=edits)), ReportItem("predicted-actual"))
    panels = of_kind(compose(study, study.card("2")), Figure)[0].chart.panels
    assert [(panel.x.label, panel.x.bounds[0] == 1) for panel in panels] == [
        ("Measured", True),
        *[("Measured", False)] * 2,
    ]


def test_a_regression_is_scored_and_drawn_on_every_set(study):
    card = study.card("2")
    document = compose(study, card)
    grid = table(document, "Performance")
    assert [text.split("\n") for text in grid.rows[0][1:]] == [
        ["Cross-validation", "(n = 60)"],
        ["Internal test", "(n = 20)"],
        ["Lyon", "(n = 30)"],
    ]
    held = [card.evaluation(each.id).predictions for each in study.sets]
    r2 = next(row[1:] for row in grid.rows if row[0] == "R²")
    assert [*map(value, r2)] == pytest.approx([r2_score(each.truth, each.predicted) for each in held], abs=6e-4)
    panels = {figure.caption.split()[0]: len(figure.chart.panels) for figure in of_kind(document, Figure)}
    assert panels == {"Predicted": 3, "Residuals": 3, "Feature": 0}


def test_two_classes_get_about_ten_metrics_with_intervals(qapp, studies):
    study = studies[1]
    card = study.card("2")
    rows = {row[0]: row[1:] for row in table(compose(only(study, ReportItem("performance")), card), "Perf").rows[1:]}
    assert 8 <= len(rows) <= 12
    assert all(" (" in cells[0] for cells in rows.values())
    lyon = card.tests["Lyon"].predictions
    truth = lyon.truth == study.positive
    assert value(rows["AUC"][2]) == pytest.approx(roc_auc_score(truth, lyon.scores[:, study.positive]), abs=6e-4)
    sensitivity = recall_score(truth, lyon.predicted == study.positive)
    assert value(rows["Sensitivity (recall)"][2]) == pytest.approx(100 * sensitivity, abs=0.06)


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.id)
def test_every_part_is_made_wherever_it_is_offered(qapp, studies, part):
    every = (*studies, *saved_studies("blends"), *saved_studies("spectra"))
    cases = [(study, card) for study in every for card in study.trained[1:] if part.offered(study, card)]
    assert cases
    for study, card in cases[:2]:
        document = typeset(compose(only(study, ReportItem(part.id)), card))
        assert not any("was left out" in text for items in of_kind(document, Items) for text in items.texts)
        assert all(block.caption for block in of_kind(document, Grid | Figure))


def test_the_list_decides_what_is_shown_and_in_what_order(study):
    card = study.card("2")
    items = added(contents(study), ReportItem(figure=FigureSpec("qq", "3"), caption="My own words"))
    items = added(added(items, ReportItem("performance", "3")), ReportItem("performance", "2"))
    assert added(items, ReportItem("performance", "3")) == items
    listed = [items[place] for place in shown_places(replace(study, report=items), card)]
    assert [item.model for item in listed if item.part == "performance"] == ["2", "3"]
    items = removed(items, items.index(ReportItem("performance", "2")), card)
    items = tuple(item for item in items if item.figure or item.part == "performance")
    document = compose(only(study, *reordered(items, [1, 0])), card)
    captions = [block.caption for block in of_kind(document, Grid | Figure)]
    assert captions == ["My own words", "Performance of the Tuned Fine Tree model"]


def test_what_can_no_longer_be_made_is_named_and_not_replaced(study):
    items = ReportItem("performance", "9"), ReportItem("rules"), ReportItem(figure=FigureSpec("residuals", set="gone"))
    document = compose(only(study, *items), study.card("2"))
    assert not of_kind(document, Grid | Figure)
    assert sum("was left out" in text for text in of_kind(document, Items)[0].texts) == 3


def test_display_names_are_used_throughout(study):
    names = Presentation(names={NAME: DisplayName("Heat", "K"), "产率": DisplayName("Yield", "%")})
    items = (ReportItem(id) for id in ("summary", "coefficients", "equation", "vif"))
    document = compose(replace(only(study, *items), presentation=names), study.card("2"))
    text = repr(of_kind(document, Paragraph | Grid | MathDisplay))
    assert "Heat (K)" in text and document.title == "Predicting Yield"
    assert "温度" not in text and "产率" not in text


def test_many_classes_and_models_are_all_listed():
    study = make_study(20, rows=400, long=True, models=["fine-knn"] * 30)
    document = compose(only(study, ReportItem("comparison"), ReportItem("classes")), study.cards[3])
    comparison, classes = of_kind(document, Grid)
    assert (len(comparison.rows), len(classes.rows)) == (31, 21)
    assert comparison.rows[comparison.marked][0] == f"Fine KNN (no. {study.cards[3].number})"


def test_what_cannot_be_reported_is_refused(study, tmp_path):
    draft = replace(study, cards=(replace(study.card("2"), result=None),))
    cases = [
        (study, "a.txt", None, "can be saved as"),
        (study, "a.pdf", "9", "no model 9"),
        (draft, "a.pdf", "2", "not been trained"),
        (draft, "a.pdf", None, "no trained model"),
    ]
    for subject, name, number, words in cases:
        with pytest.raises(InputError, match=words):
            write_report([(subject, number)], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_several_responses_start_with_a_table_of_all(qapp, studies):
    chosen = [(only(study), study.card("2")) for study in studies]
    [grid] = of_kind(compose_several(chosen), Grid)
    assert [row[:3] for row in grid.rows[1::2]] == [
        ["产率", "Linear Regression", "RMSE"],
        ["group", "Logistic Regression", "Accuracy"],
    ]
    assert value(grid.rows[1][-1]) == pytest.approx(chosen[0][1].tests["Lyon"].values["rmse"], abs=0.006)
