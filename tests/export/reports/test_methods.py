"""The Methods state what the session did, and nothing else."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.session import Session
from learnerapp.common.display_names import DisplayName, displaying
from learnerapp.common.version import VERSION
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.export.reports.content import compose
from learnerapp.export.reports.document import Items
from learnerapp.export.reports.items import contents
from learnerapp.export.reports.methods.descriptions import describe
from learnerapp.export.reports.methods.figures import figure_procedures
from learnerapp.export.reports.methods.references import cited_in
from learnerapp.export.reports.methods.steps import step_sentences
from learnerapp.export.reports.methods.validation import design
from learnerapp.export.reports.parts.scores import comparison
from learnerapp.export.reports.wording import fill, in_sentence, p_value, series, span, typeset_numbers
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.models.catalogue import presets
from learnerapp.study.figures import FigureSpec
from learnerapp.study.final import all_rows
from learnerapp.study.report_items import ReportItem
from learnerapp.study.results_table import results_table
from learnerapp.study.study import Card
from learnerapp.study.verdicts import judge
from tests.explain.explained import blobs, trained
from tests.export.reports.reading import FRAME, SAVED, methods_text, of_kind, saved_studies, table


def test_a_tuned_model_is_stated_with_its_range_and_its_value(study):
    card = study.card("3")
    text = methods_text(study, card)
    for words in (
        "80 observations",
        f"standard deviation {FRAME['产率'].std():.4g}",
        "random sample of 20 observations (25.0%)",
        "by 3-fold cross-validation",
        "“Lyon” (n = 30, of which 3 had missing predictor values)",
        "imputed with the median",
        "grid search of 2 configurations, varying the maximum number of splits (2 and 5)",
        f"maximum number of splits = {card.recipe.settings['max_splits']}",
        "bias correction",
        "each test set",
        f"Learner {VERSION}",
        f"NumPy {np.__version__}",
        "seed 7",
    ):
        assert words in text
    assert "was selected" not in text
    assert "was selected" in methods_text(study, study.best())


def test_a_retrained_model_says_so_and_keeps_the_values_that_were_tested(study):
    card = study.card("3")
    card = replace(card, recipe=card.recipe.with_settings({"max_splits": None}), search=None)
    fitted, final = (fit_dataset(rows, card.recipe, 7) for rows in (study.dataset.take(np.arange(60)), all_rows(study)))
    text = methods_text(study, replace(card, fitted=fitted, final=final))
    assert "which gave 59 on the full training set" in text and "retrained on 110 observations" in text


def test_what_was_not_done_is_not_stated(study):
    card = replace(study.card("2"), tests={})
    text = methods_text(replace(study, cards=(card,), test_files=()), card)
    assert not re.search("imputed|indicator|tuned|compared|external|evaluated on|stratified|bootstrap|class", text)


@pytest.mark.parametrize(
    ("validation", "words"),
    [
        ("kfold:4", "by stratified 4-fold cross-validation."),
        ("kfold:20", "stratified 12-fold"),
        ("repeated:3x2", "3-fold cross-validation, repeated 2 times"),
        ("holdout:0.25", "holdout of 3 observations (25.0%)"),
        ("loo", "leave-one-out"),
        ("group:site", "grouped by site (6 groups)"),
        ("time", "in time order (the order of the rows)"),
        ("none", "No internal validation"),
    ],
)
def test_the_validation_is_the_one_that_the_rows_allowed(validation, words):
    frame = pd.DataFrame({"x": np.sin(np.arange(12)), "site": list("uuvvwwxxyyzz"), "y": list("ab") * 6})
    with Session(frame, "y", predictors=["x"], validation=validation, checks=False, jobs=1) as session:
        assert words in " ".join(design(session.study))


def test_every_preset_has_a_description(studies):
    for study in studies:
        for preset in presets(study.task):
            assert describe(study, Card("1", study.defaults.for_preset(preset.id))).endswith("."), preset.id


def test_every_kind_of_step_is_told_in_the_past_tense():
    study = saved_studies("steps")[0]
    text = next(sentence for sentence in step_sentences(study) if "in this order" in sentence)
    every = [*study.steps, *(inner for step in study.steps for inner in getattr(step, "steps", ()))]
    assert {step.id for step in every} == set(STEPS)
    assert not [step.id for step in every if step.describe() in text]
    assert "Area was calculated as [Length] *" in text and "“西” → “West”" in text


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_the_methods_hold_no_advice_and_are_all_translated(path, request):
    chosen = [(study, card) for study in saved_studies(path.stem) for card in study.trained]
    for text in (methods_text(*each) for each in chosen):
        assert not re.search(r"\b(you|your|Try|Press|See|Consider|luck\w*|gaps?|nan|None)\b|= [Aa]uto|[{}]", text), text
    request.getfixturevalue("chinese")
    for text in (methods_text(*each) for each in chosen):
        assert not re.search(r"\b(the|was|were|and)\b|[\u4e00-\u9fff] [\u4e00-\u9fff]|[\u4e00-\u9fff][,;.]", text), text


def test_numbers_are_written_as_papers_do():
    assert [*map(p_value, (1e-30, 0.00099, 0.0432, 0.9996, np.nan))] == ["<0.001", "<0.001", "0.043", ">0.999", ""]
    assert typeset_numbers("-4.45e-05 (-1 to 2e+10)") == "−4.45\u00a0×\u00a010⁻⁵ (−1 to 2\u00a0×\u00a010¹⁰)"
    assert (span("0.1", "0.3"), span("-0.1", "0.3")) == ("0.1–0.3", "−0.1 to 0.3")
    assert typeset_numbers("2024-03-01") == "2024-03-01"


def test_chinese_has_a_space_beside_latin_words_only(chinese):
    assert fill("以 {a} 为{b}的 {c}。", a="准确率", b="AUC", c="温度A") == "以准确率为 AUC 的温度A。"
    assert series(["年龄", "bili", "性别"]) == "年龄、bili 和性别"


def test_steps_are_told_in_display_names():
    steps = [{"step": "filter", "keep": "[dose] > -2"}, {"step": "formula", "name": "dose", "formula": "ABS([dose])"}]
    with Session(FRAME, "产率", steps=steps, jobs=1) as session, displaying({"dose": DisplayName("Size", "mg")}):
        text = " ".join(step_sentences(session.study))
    assert "[Size] > -2" in text and "Size was calculated as ABS([dose])" in text


def test_a_drop_on_a_test_set_is_not_called_good(study):
    card = study.card("2")
    assert not {"worse-on-test", "test-within-noise"} & {each.message.id for each in judge(study, card)}
    lyon = card.tests["Lyon"].predictions
    card = replace(card, tests={"Lyon": evaluate(replace(lyon, truth=lyon.truth + 5))})
    found = {each.message.id: each for each in judge(study, card)}
    assert "fits" not in found and "Lyon" in str(found["worse-on-test"].message)


def test_surnames_keep_their_capitals_and_a_linkage_is_named_once():
    names = ["Kruskal-Wallis", "Minkowski (cubic)", "Pearson correlation", "Matérn 5/2"]
    assert [*map(in_sentence, [*names, "Maximum depth"])] == [*names, "maximum depth"]
    (procedure,) = figure_procedures(FigureSpec("dendrogram"))
    assert "(Ward linkage, Euclidean distance)" in procedure.text


def test_the_statistical_analysis_is_short_paragraphs_whose_citations_are_all_listed(study):
    study = replace(study, report=(*contents(study), ReportItem("pair")))
    texts = [getattr(block, "text", "") for block in compose(study, study.best()).blocks]
    paragraphs = texts[texts.index("Statistical analysis") + 1 : texts.index("Results")]
    assert len(paragraphs) >= 4 and max(len(text.split()) for text in paragraphs) < 100
    cited = re.findall(r"\((\w+)[^()]*, (\d{4})\)", " ".join(paragraphs))
    assert cited and all(any(re.match(rf"{name}.*\({year}\)", text) for text in texts) for name, year in cited)


def test_a_report_says_why_coefficients_have_no_errors_and_counts_its_model_as_no_rival(qapp):
    study = trained(blobs((20, 20)), "logistic-regression")
    card = replace(study.cards[0], recipe=study.cards[0].recipe.with_settings({"scaling": "range"}))
    assert any("separate some rows" in text for text in of_kind(compose(study, study.cards[0]), Items)[0].texts)
    study = trained(blobs((20, 20)), "fine-tree", {"max_splits": 3})
    study = replace(study, cards=(*study.cards, replace(card, number="2")))
    note = table(compose(study, study.cards[0]), "Comparison").note
    assert "Logistic Regression (" in note and "Fine Tree (" not in note


def test_the_comparison_states_a_model_s_own_threshold_and_all_that_its_test_allows_for():
    with Session(FRAME.assign(y=np.where(FRAME["产率"] > FRAME["产率"].median(), "a", "b")), "y", jobs=1) as session:
        number = session.train("linear-discriminant").index[0]
        for given in (0.3, "youden", None):
            threshold = session.set_threshold(number, given)
            *_intervals, procedure, grid = comparison(session.study, session.study.card(number), {})
            mark = f" (threshold {threshold:.4g})" if given else ""
            assert {row[0] for row in grid.rows[1:]} == {f"Linear Discriminant{mark}", "Baseline"}
            assert ("own decision threshold" in grid.note) == bool(given)
            assert results_table([session.study.card(number)], []).columns[1].text(0) == f"Linear Discriminant{mark}"
    assert "doubled to allow for overlapping training folds" in procedure.text


@pytest.mark.parametrize("text", ["(Tsamardinos et al., 2018)", "（Tsamardinos 等，2018）"])
def test_the_bias_correction_is_cited_in_full(text):
    [work] = cited_in(text)
    assert work.endswith("Machine Learning, 107(12), 1895–1922.")
