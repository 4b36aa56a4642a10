"""Descriptive statistics, box plots, p-values of correlations and the elbow, against SciPy, statsmodels and others."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cluster import KMeans
from statsmodels.stats.contingency_tables import Table as Contingency
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.weightstats import ttest_ind

from learnerapp.api.inputs import as_table
from learnerapp.common.display_names import DisplayName
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.steps.replay import NewRows
from learnerapp.explore import group_tests
from learnerapp.explore.description_text import describe
from learnerapp.export.reports.parts.description import by_class, by_set
from learnerapp.export.tables import as_tsv
from learnerapp.plots.specs.marks import Line, Points, Segments
from learnerapp.plots.specs.tabulate import chart_table
from learnerapp.study.external_rows import with_test_file
from learnerapp.study.figures import Presentation
from tests.data.tables import study_of
from tests.plots.specs.studies import build, marks_of


def cohort(rows=90, classes=2, seed=0):
    random = np.random.default_rng(seed)
    group = np.arange(rows) % classes
    frame = pd.DataFrame(
        {
            "age": stats.norm.ppf(random.permutation(rows) / rows + 0.5 / rows) * (8 + group) - 50 + 4 * group,
            "bili": np.round(random.lognormal(0.5 * group, 1.2), 2),
            "sex": random.choice(["f", "m"], rows),
            "stage": random.integers(1, 4, rows),
            "outcome": np.array(["alive", "died", "lost"])[group],
        }
    )
    frame.loc[[3, 8], "bili"] = np.nan
    return frame


def by_name(found):
    return {summary.column.name: summary for summary in found.summaries}


def cells(found):
    return [[column.text(row) for column in found.table.columns] for row in range(len(found.table))]


@pytest.mark.parametrize("classes", [2, 3])
def test_each_column_gets_the_summary_and_the_test_that_the_rule_names(classes):
    frame = cohort(classes=classes)
    found, groups = by_name(describe(study_of(as_table(frame)), {})), frame.groupby("outcome")
    ages, bili = ([values.dropna() for _name, values in groups[name]] for name in ("age", "bili"))
    assert min(stats.shapiro(each).pvalue for each in ages) > 0.05 > min(stats.shapiro(each).pvalue for each in bili)
    assert found["age"].cells[1:] == pytest.approx(groups.age.agg(["mean", "std"]).to_numpy())
    assert found["bili"].cells[1:] == pytest.approx(groups.bili.describe()[["50%", "25%", "75%"]].to_numpy())
    assert found["bili"].gaps.tolist() == [2, *(groups.size() - groups.bili.count())]
    two = classes == 2
    expected = {
        "age": ("t", *ttest_ind(*ages, usevar="unequal")[:2]) if two else ("anova", *anova_oneway(ages)),
        "bili": ("mann-whitney", *stats.mannwhitneyu(*bili)) if two else ("kruskal", *stats.kruskal(*bili)),
    }
    for name in ("sex", "stage"):
        counts = pd.crosstab(frame.outcome, frame[name]).to_numpy()
        assert np.array_equal(found[name].cells[1:], counts)
        test = Contingency(counts).test_nominal_association()
        expected[name] = ("chi-square", test.statistic, test.pvalue)
    assert {name: tuple(vars(each.comparison).values()) for name, each in found.items()} == {
        name: pytest.approx(values) for name, values in expected.items()
    }


def test_small_counts_get_fishers_test():
    tea = group_tests.compare_counts(np.array([[3, 1], [1, 3]]))
    assert (tea.method, tea.p) == ("fisher", pytest.approx(34 / 70))
    counts = np.array([[5, 1, 2], [1, 4, 3]])
    tops = [top for top in itertools.product(range(7), repeat=3) if sum(top) == 8]
    chances = stats.multivariate_hypergeom(counts.sum(axis=0), 8).pmf([*tops, counts[0]])
    exact = chances[:-1][chances[:-1] <= chances[-1] * (1 + 1e-9)].sum()
    found = group_tests.compare_counts(np.insert(counts, 1, 0, axis=1))
    assert (found.method, found.p) == ("fisher-simulated", pytest.approx(exact, abs=0.003))
    assert group_tests.compare_counts(np.array([[4, 0], [9, 0]])) is None


def test_standardized_differences_of_shares():
    difference = group_tests.difference_of_shares
    assert difference(np.array([30, 70]), np.array([25, 25])) == pytest.approx(0.2 / np.sqrt((0.21 + 0.25) / 2))
    first, second = np.array([10, 25, 15, 0]), np.array([30, 10, 20, 0])
    dummies = [np.repeat(np.eye(3), counts[:3], axis=0) for counts in (first, second)]
    gap, covariance = dummies[0].mean(0) - dummies[1].mean(0), sum(np.cov(d.T, bias=True) for d in dummies) / 2
    assert difference(first, second) == pytest.approx(np.sqrt(gap @ np.linalg.pinv(covariance, 1e-10) @ gap))
    assert difference(np.array([4, 0]), np.array([0, 9])) == np.inf
    assert difference(np.array([4, 0]), np.array([9, 0])) == 0


def test_sets_stand_side_by_side_with_their_gaps_and_unseen_categories():
    frame, other = cohort(), cohort(30, seed=1).assign(bili=np.nan)
    other.loc[:2, "sex"] = "x"
    (study,) = with_test_file([study_of(as_table(frame), test_share=0.2)], NewRows(as_table(other)), "Mayo")
    study = replace(study, presentation=Presentation(names={"age": DisplayName("Age", "years")}))
    found, training = describe(study, {"by": ":set", "summary": "mean"}), frame.iloc[study.problem.split.rows]
    assert found.table.names[1:4] == ("Training set (n = 72)", "Internal test (n = 18)", "Mayo (n = 30)")
    lines = cells(found)
    smd = abs(training.age.mean() - other.age.mean()) / np.sqrt((training.age.var() + other.age.var()) / 2)
    assert (lines[0][0], lines[0][-1]) == ("Age (years)", f"{smd:.3f}")
    assert lines[0][3] == f"{other.age.mean():.1f} ± {other.age.std():.1f}".replace("-", "−")
    assert (lines[1][3], lines[1][-1], lines[2][3]) == ("–", "–", "30 (100.0)")
    assert ["\u2003(unseen)", "0 (0.0)", "0 (0.0)", "3 (10.0)"] in [line[:4] for line in lines]
    assert "takes no part" in found.note
    assert "'" not in as_tsv(found.table)
    assert describe(study, {"described": "Mayo"}).sizes == (15, 15)


def test_related_rows_get_no_p_values():
    frame = cohort().assign(site=np.arange(90) // 9).iloc[:, [5, 0, 1, 2, 3, 4]]
    study = study_of(as_table(frame), scheme=Scheme(Method.GROUPED, column="site"))
    assert "p" not in describe(study, {}).table.names
    for chart in (build("box-plot", study), build("correlation", study)):
        assert "not independent" in chart.footnote and "p <" not in chart.footnote and "p =" not in chart.footnote


@pytest.mark.parametrize("seed", range(8))
def test_any_small_table_is_described(seed):
    random = np.random.default_rng(seed)
    frame = cohort(12 + seed, 3).assign(
        scaled=lambda f: f.age * 10.0 ** random.integers(-12, 14),
        day=lambda f: pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(99, size=len(f)), "D"),
        nearly=lambda f: np.where(f.index < 2, 7.5, 1.0),
    )
    frame = frame.mask(random.random(frame.shape) < 0.25).assign(outcome=frame.outcome)
    study = study_of(as_table(frame[[*frame.columns.drop("outcome"), "outcome"]]), scheme=Scheme(folds=2))
    for by, summary in itertools.product((":class", ":none", "sex"), ("auto", "mean")):
        found = describe(study, {"by": by, "summary": summary})
        assert not {"nan", "inf"} & set(
            as_tsv(found.table).replace(",", " ").replace("[", " ").replace("]", " ").split()
        )
        assert all(0 <= each.comparison.p <= 1 for each in found.summaries if each.comparison)


def test_a_box_spans_the_quartiles_and_leaves_outliers_as_points():
    frame = cohort()
    chart = build("box-plot", study_of(as_table(frame)), column="bili", every_point=False)
    parts = zip(
        frame.dropna().groupby("outcome").bili, *(marks_of(chart, k) for k in (Segments, Line, Points)), strict=True
    )
    for (_name, values), box, median, outliers in parts:
        first, third = values.quantile([0.25, 0.75])
        inside = values[values.between(first - 1.5 * (third - first), third + 1.5 * (third - first))]
        assert np.unique(box.to_y) == pytest.approx([inside.min(), first, third, inside.max()])
        assert median.y == pytest.approx(values.median())
        assert outliers.rows.tolist() == values.index.difference(inside.index).tolist() != []
    assert "Mann–Whitney" in chart.footnote


@pytest.mark.parametrize(("coefficient", "test"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_correlations_have_p_values_and_follow_the_ticked_predictors(coefficient, test):
    frame = cohort().assign(stage=lambda f: f.stage + f.age / 15)
    study = study_of(as_table(frame))
    chart = build("correlation", study, coefficient=coefficient, significance="adjusted")
    p = [
        test(*frame[list(pair)].dropna().to_numpy().T).pvalue for pair in itertools.combinations(chart.x.categories, 2)
    ]
    (heat,), upper, adjusted = chart.marks, np.triu_indices(3, 1), multipletests(p, method="fdr_bh")[1]
    assert heat.details["p"][upper] == pytest.approx(p) == heat.details["p"].T[upper]
    assert heat.details["Adjusted p"][upper] == pytest.approx(adjusted)
    assert heat.texts[upper].tolist() == ["*" * sum(each < level for level in (0.05, 0.01, 0.001)) for each in adjusted]
    assert {"p", "n"} < set(chart_table(chart).names)
    ticked = replace(study, defaults=replace(study.defaults, predictors=("age", "sex", "stage")))
    assert build("correlation", ticked).x.categories == ("age", "stage")
    assert list(by_name(describe(ticked, {}))) == ["age", "sex", "stage"]


def test_the_elbow_is_the_inertia_of_k_means():
    x = np.random.default_rng(0).normal(size=(30, 2)) + np.repeat([[0, 0], [9, 0], [0, 14]], 10, axis=0)
    study = study_of(as_table(pd.DataFrame(x, columns=["a", "b"]).assign(y=["p", "q"] * 15)))
    (line,) = marks_of(build("elbow", study, scaling="none"), Line)
    assert line.x[:3].tolist() == [1, 2, 3]
    assert line.y[:3] == pytest.approx([KMeans(k, n_init=5, random_state=1).fit(x).inertia_ for k in (1, 2, 3)])


def test_a_report_prints_the_table_with_its_rule():
    study = study_of(as_table(cohort()), test_share=0.2)
    for part, options in ((by_class, {}), (by_set, {"by": ":set"})):
        grid, procedure = part(study, study.cards[0], {})
        assert grid.rows[1:] == cells(describe(study, options))
        assert "Shapiro–Wilk" in procedure.text and "SMD" in grid.note
