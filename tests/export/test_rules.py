"""A tree's rules and its drawing, read back as a person would read them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from learnerapp.common.errors import InputError
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.tree import TREE
from tests.export.fitted import described, fitted_card, study_of, trial_plots
from tests.plots.specs.studies import make_study

FRAME = trial_plots().replace({"Site": {'say "hi"\nnow': "South"}})
FRAME.loc[::6, "Mass"] = None
FRAME["Yield"] += 20 * FRAME["Mass"].isna() - 20 * FRAME["Site"].isna()
IRIS = load_iris(as_frame=True).frame.assign(target=np.repeat(["setosa", "versicolor", "virginica"], 50))
_SIGNS = {"<": "lt", "≤": "le", ">": "gt", "≥": "ge"}


def rows_that_meet(condition, frame):
    plain = condition.removesuffix(" (or empty)")
    parts = re.split(" ([<≤>≥=≠]) ", plain)
    column = frame[parts[-3]]
    if parts[1] in "=≠":
        holds = column.isin(parts[2].split(", ")) == (parts[1] == "=")
        if "(empty)" in parts[2]:
            return np.where(column.isna(), parts[1] == "=", holds)
    else:
        read = pd.Timestamp if column.dtype.kind == "M" else float
        holds = getattr(column, _SIGNS[parts[-2]])(read(parts[-1]))
        if len(parts) == 5:
            holds &= getattr(column, {"<": "gt", "≤": "ge"}[parts[1]])(read(parts[0]))
    return np.where(column.isna(), plain != condition, holds)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scaling": "range"},
        {"binning": "count"},
        {"binning": "width"},
        {"transform": "power"},
        {"transform": "quantile", "log_response": True},
        {"transform": "quantile", "binning": "width"},
    ],
    ids=str,
)
def test_each_row_meets_one_rule_and_that_gives_its_prediction(settings):
    study = study_of(FRAME, "Yield")
    card = fitted_card(study, "fine-tree", min_leaf=2, **settings)
    predicted, rules = card.fitted.score(study.dataset.x)[:, 0], described(study, card).rules
    met = np.zeros(len(FRAME))
    for conditions, answer, count in re.findall(r"If (.*), then Yield = (.*); n = (\d+)", rules):
        rows = np.all([rows_that_meet(condition, FRAME) for condition in conditions.split(" and ")], axis=0)
        assert rows.sum() == int(count)
        np.testing.assert_allclose(predicted[rows], float(answer), rtol=1e-5)
        met += rows
    assert (met == 1).all()
    assert all(word in rules for word in ("Site", "Sown", "or empty", "Mass = (empty)", "Site = (empty)"))


def sites():
    random = np.random.default_rng(0)
    codes = random.integers(16, size=600)
    frame = pd.DataFrame({"Site": [f"site no. {code}" for code in codes], "Yield": codes * 7 % 16 + random.random(600)})
    return frame.assign(Site=frame["Site"].mask(codes == 3))


@pytest.mark.parametrize("mark_gaps", [True, False])
def test_rules_narrow_sets_of_levels_down_the_tree(mark_gaps):
    frame = sites()
    study = study_of(frame, "Yield", ["Site"])
    card = fitted_card(study, "fine-tree", max_splits=7, mark_gaps=mark_gaps)
    predicted, met = card.fitted.score(study.dataset.x)[:, 0], np.zeros(len(frame))
    for condition, answer in re.findall(r"If (.*), then Yield = (.*); n", described(study, card).rules):
        rows = rows_that_meet(condition, frame)
        np.testing.assert_allclose(predicted[rows], float(answer), rtol=1e-5)
        met += rows
    assert (met == 1).all() and np.abs(predicted - frame["Yield"]).mean() < 1.5


def test_a_drawn_set_is_wrapped_and_accounts_for_every_level():
    study = study_of(sites(), "Yield", ["Site"])
    card = replace(fitted_card(study, "fine-tree", max_splits=1), result=make_study().cards[0].result)
    chart = TREE.build(View(study, card))
    root = chart.marks[0].texts[0]
    assert root.count("site ") + int(re.search(r"and (\d+) more", root)[1]) == card.fitted.fitted.sets[0].bit_count()
    assert max(map(len, root.splitlines())) < 30 and "every level" in chart.footnote


def test_rules_on_components_define_them():
    study = study_of(IRIS, "target", IRIS.columns[:4])
    card = fitted_card(study, "coarse-tree", pca="count", pca_components=1)
    rules, definition = described(study, card).rules.split("\n\n")
    weights = [float(number.replace(" ", "")) for number in re.findall(r"(?:[-+] ?)?\d+\.\d+", definition)]
    assert rules.startswith("If PC1 < ") and definition.startswith("PC1 = ")
    component = card.fitted.preparation.transform(study.dataset.x)[:, 0]
    np.testing.assert_allclose(weights[0] + study.dataset.x @ weights[1:], component, atol=1e-4)


def test_a_tree_without_splits_has_one_rule():
    study = study_of(FRAME[:8].assign(Yield=np.arange(8.0)), "Yield")
    assert described(study, fitted_card(study, "coarse-tree")).rules == "Always Yield = 3.5; n = 8"


def drawn(preset, **options):
    study = study_of(IRIS, "target", IRIS.columns[:4])
    card = replace(fitted_card(study, preset), result=make_study().cards[0].result)
    return TREE.build(View(study, card, options=options))


def test_the_iris_tree_is_drawn_with_its_known_nodes():
    [boxes] = drawn("fine-tree").marks
    assert [int(text.rpartition("= ")[2]) for text in boxes.texts] == [150, 50, 100, 54, 46, 48, 6, 47, 1]
    assert boxes.texts[:2] == ("petal length (cm) < 2.45\nn = 150", "setosa (100%)\nn = 50")
    assert boxes.captions[1:3] == ("Yes", "No") and boxes.x[1] < boxes.x[0] < boxes.x[2]
    assert (boxes.y[1:] == boxes.y[boxes.parents[1:]] - 1).all()
    assert all((np.diff(boxes.x[boxes.y == level]) >= 1).all() for level in boxes.y)


def test_a_cut_drawing_says_so():
    chart = drawn("fine-tree", depth=1)
    assert [text.endswith("…") for text in chart.marks[0].texts] == [False, False, True]
    assert "3 of 9 nodes" in chart.footnote


def test_only_a_tree_is_drawn():
    with pytest.raises(InputError, match="Tree"):
        drawn("linear-discriminant")
