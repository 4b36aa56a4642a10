"""Figures for paper: their captions, the user's edits and the columns' display names."""

from dataclasses import replace

import pytest

from learnerapp.common.display_names import DisplayName, displayed_term, displaying
from learnerapp.common.errors import InputError
from learnerapp.plots.specs.marks import Marker, legend_marks
from learnerapp.session.figures import paper_figure
from learnerapp.study.figures import COMBINED, EVERY_FIGURE, FigureSpec, Presentation
from tests.plots.specs.studies import make_study

CLASSES, NUMBERS = make_study(2), make_study(0)


def presented(study, **fields):
    return replace(study, presentation=Presentation(**fields))


def test_the_title_the_model_and_the_notes_move_to_the_caption():
    figure = paper_figure(CLASSES, FigureSpec("confusion", "2.2", options={"show": "true"}))
    assert (figure.chart.title, figure.chart.subtitle, figure.chart.footnote) == ("", "", "")
    assert figure.caption.startswith(
        "Confusion matrix (Coarse Tree; 5-fold cross-validation). TPR: true positive rate."
    )
    asked = paper_figure(CLASSES, FigureSpec("confusion", "2.2", edits={"show_title": True, "show_notes": True}))
    assert (asked.chart.title, asked.chart.subtitle) == ("Confusion matrix", "Coarse Tree · Validation data")
    assert not any(isinstance(mark, Marker) for mark in paper_figure(CLASSES, FigureSpec("roc")).chart.marks)


def test_models_go_by_their_names_and_namesakes_stay_apart():
    first, second, third = make_study(2, models=("fine-knn", "fine-tree", "fine-tree")).cards
    study = replace(CLASSES, cards=(replace(first, own_name="k-NN (k = 1)"), second, third))
    names = paper_figure(study, FigureSpec("compare")).chart.y.categories
    assert sorted(names) == ["Fine Tree (1)", "Fine Tree (2)", "k-NN (k = 1)"]


def test_advice_stays_on_the_screen():
    figure = paper_figure(NUMBERS, FigureSpec("clusters", options={"clusters": 9}, edits={"show_notes": True}))
    assert "Mean silhouette" in figure.caption
    assert "may not be real" not in figure.caption + figure.chart.footnote + figure.chart.advice
    assert "plants.csv" not in figure.caption


def test_an_edit_holds_only_while_the_axis_shows_the_same():
    study = presented(NUMBERS, edits={"residuals": {"x:Predicted Yield": "Fitted", "x_low:Predicted Yield": 20}})
    axis = paper_figure(study, FigureSpec("residuals")).chart.x
    assert (axis.label, axis.bounds) == ("Fitted", (20, None))
    axis = paper_figure(study, FigureSpec("residuals", options={"x": "Mass"})).chart.x
    assert (axis.label, axis.bounds) == ("Mass", (None, None))


def test_a_figures_own_edits_go_over_the_studys_and_nonsense_is_passed_over():
    edits = {EVERY_FIGURE: {"size": 7, "colors": "grayscale"}, "scatter": {"size": 9, "name:Class 1": "Control"}}
    own = {"colors": "classic", "legend": 3, "font": 1, "x:Length": None, "color:Class 1": "red;"}
    chart = paper_figure(presented(CLASSES, edits=edits), FigureSpec("scatter", edits=own)).chart
    style = chart.style
    assert (style.size, style.palette, style.legend, style.font, style.colors) == (9, "classic", "auto", "", ())
    assert (legend_marks(chart)[0].name, chart.x.label) == ("Control", "Length")


def test_display_names_reach_axes_and_categories_but_not_the_apps_own_words():
    names = {"Yield": DisplayName("Grain", "t/ha"), "Mass": DisplayName("Dry mass", "g"), "Count": DisplayName("N", "")}
    study = presented(NUMBERS, names=names)
    chart = paper_figure(study, FigureSpec("predicted-actual")).chart
    assert (chart.x.label, chart.y.label) == ("True Grain (t/ha)", "Predicted Grain (t/ha)")
    chart = paper_figure(study, FigureSpec("residuals", options={"x": ":histogram"})).chart
    assert (chart.x.label, chart.y.label) == ("Residual (true − predicted) (t/ha)", "Count")
    assert {"Dry mass", "Grain"} < set(paper_figure(study, FigureSpec("correlation")).chart.x.categories)
    with displaying(names):
        terms = [displayed_term(text) for text in ("Mass × Yield", "Site = Mass", "2 < Mass ≤ 3", "Massive")]
        assert displayed_term("[Mass = 1] × “Yield”") == "[Dry mass = 1] × Grain"
        assert displayed_term("ln(Mass)") == "ln(Dry mass)"
        assert displayed_term("Mass (of the pot)") == "Mass (of the pot)"
    assert terms == ["Dry mass × Grain", "Site = Mass", "2 < Dry mass ≤ 3", "Massive"]


def test_panels_are_lettered_in_the_caption_and_may_come_from_other_responses():
    panels = (FigureSpec("roc", edits={"size": 12}), FigureSpec("residuals", response="Yield"))
    figure = paper_figure(CLASSES, FigureSpec(COMBINED, panels=panels, edits={"size": 7}), others=[NUMBERS])
    assert figure.caption.startswith("(a) ROC curve (")
    assert " (b) Residuals (" in figure.caption
    assert [panel.style.size for panel in figure.chart.panels] == [7, 7]


@pytest.mark.parametrize(
    "spec",
    [
        FigureSpec("residuals"),
        FigureSpec("roc", "9"),
        FigureSpec("scatter", options={"x": "Gone"}),
        FigureSpec("roc", response="Gone"),
        FigureSpec(COMBINED),
    ],
)
def test_what_is_gone_is_refused_rather_than_replaced(spec):
    with pytest.raises(InputError):
        paper_figure(CLASSES, spec)
