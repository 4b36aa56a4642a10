"""Rows that are not independent stay together; rows that are, are left alone."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from learnerapp.api.inputs import choose_columns
from learnerapp.data.checks.copies import connected
from learnerapp.data.checks.examination import examine
from learnerapp.data.io.frames import from_frame
from learnerapp.data.splits.schemes import parse_scheme
from learnerapp.study.nesting import inner_problem
from learnerapp.study.new import examined_studies
from tests.data.tables import examined, ids, study_of


def replicates(samples=40, each=3, columns=4, noise=0.02, shuffled=False, seed=0):
    """Labels at random; and the sample of each row."""
    random = np.random.default_rng(seed)
    sample = np.repeat(np.arange(samples), each if np.isscalar(each) else random.choice(each, samples))
    sample = random.permutation(sample) if shuffled else sample
    x = random.normal(size=(samples, columns))[sample] + random.normal(0, noise, (len(sample), columns))
    frame = pd.DataFrame(x.round(5)).add_prefix("m")
    return frame.assign(y=np.array(["ja", "nein"])[random.permutation(samples) % 2][sample]), sample


def parted(codes, samples):
    """The share of samples whose rows have several codes."""
    return (pd.Series(codes).groupby(samples).nunique() > 1).mean()


@pytest.mark.parametrize(
    ("name", "label", "options"),
    [
        ("Probe", "K-{}", {"shuffled": True}),
        ("批", "{}", {"noise": 0.3, "each": [2, 3, 5]}),
        ("Muestra", "m{}x", {"noise": 50}),
        ("受试者", "{}", {"noise": 50, "samples": 12, "each": 40}),
        ("Tier", None, {"each": 2, "columns": 30}),
    ],
)
def test_a_column_groups_the_rows_and_is_no_predictor(name, label, options):
    frame, sample = replicates(**options)
    words = ["".join(letters) for letters in product("bcdfghk", "aeiou", "lmn")]
    frame.insert(2, name, [label.format(n + 1) if label else words[n] for n in sample])
    found = examined(from_frame(frame))
    assert (found.setup.groups.column, [doubt.id for doubt in found.doubts]) == (name, ["related-rows"])
    assert name not in found.setup.predictors
    assert parted(found.setup.groups.codes, sample) == parted(sample, found.setup.groups.codes) == 0
    assert examined(from_frame(frame), "y", None, None, [name]).setup.groups.column == name
    off = examine(from_frame(frame), (), {"related-rows": "off"}, choose_columns)
    assert off.setup.groups is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"noise": 0, "shuffled": True, "each": [1, 1, 1, 2]},
        {"noise": 0, "columns": 1},
        {"shuffled": True},
        {"shuffled": True, "columns": 2, "noise": 0.005},
        {"shuffled": True, "columns": 300, "noise": 0.3, "each": [1, 2, 4]},
        {"noise": 0.1, "columns": 3, "each": [3, 4]},
        {"samples": 10, "each": 6},
        {"samples": 3_000, "shuffled": True, "columns": 10},
    ],
)
def test_copies_and_near_copies_need_no_column(options, seed):
    frame, sample = replicates(**options, seed=seed)
    codes = examined(from_frame(frame)).setup.groups.codes
    assert parted(codes, sample) <= 0.03
    assert len(np.unique(codes)) >= 0.85 * len(np.unique(sample))


def _independent_tables():
    random = np.random.default_rng(5)
    town = random.integers(25, size=200)
    area, effect = random.normal(90, 20, 200), random.normal(0, 80, 25)
    names = np.array(["".join(letters) for letters in product("BDFGH", ["ern", "ad", "orf", "au", "eim"])])
    yield {"Ort": names[town], "height": effect[town], "area": area, "y": area + effect[town] * 3}
    yield {"town_id": town + 1, "area": area, "y": area + effect[town]}
    brand = np.minimum(random.zipf(1.4, 200), 25) - 1
    yield {"Marke": names[brand], "area": area, "y": np.where(effect[brand] > 0, "home", "abroad")}
    yield {key: random.choice(["m", "n"], 40) for key in "abcy"}
    trait = random.normal(size=(400, 1))
    yield dict(zip("abcdefy", (trait + random.normal(0, 0.6, (400, 7))).round().clip(-2, 2).T, strict=True))
    is_ill = random.random((600, 1)) < 0.3
    scores = 1 + random.poisson(np.where(is_ill, 5, 0.25), (600, 9))
    yield {**dict(zip("abcdefghi", scores.T, strict=True)), "y": np.where(is_ill[:, 0], "ill", "well")}
    design = np.array([*product([20, 30, 40], [1, 2, 3], [5, 7])] * 3)
    yield {"a": design[:, 0], "b": design[:, 1], "c": design[:, 2], "y": design.sum(axis=1) + random.normal(size=54)}
    level = np.repeat(np.arange(1, 21), 4)
    yield {"Stufe": level, "z": random.normal(size=80), "y": np.where(level > 9, "broken", "whole")}
    kind = np.repeat(np.arange(12), 8)
    tight = random.normal(size=(12, 3))[kind] + random.normal(0, 0.01, (96, 3))
    yield {"a": tight[:, 0], "b": tight[:, 1], "c": tight[:, 2], "y": names[kind]}
    yield dict(zip("abcy", random.normal(size=(4, 300)).cumsum(axis=1), strict=True))
    for rows, columns in product((15, 60, 500), (2, 3, 20)):
        yield dict(enumerate(random.lognormal(size=(columns + 1, rows)).round(1)))


@pytest.mark.parametrize("columns", list(_independent_tables()))
def test_towns_brands_designs_tight_classes_and_chance_repeats_are_left_alone(columns):
    table = from_frame(pd.DataFrame(columns))
    study = study_of(table)
    assert (study.doubts, study.setup.predictors) == ((), table.names[:-1])
    assert "duplicate-rows" not in ids(study.notices)


@pytest.mark.parametrize("test_share", [0, 0.25])
@pytest.mark.parametrize("validation", ["kfold:4", "repeated:3x2", "holdout:0.3", "loo"])
def test_no_scheme_parts_a_group_for_any_response_or_in_a_nested_search(validation, test_share):
    frame, sample = replicates(each=[2, 3, 4], shuffled=True)
    frame["mass"] = np.where(np.arange(len(frame)) % 7, np.cos(sample), np.nan)
    found = examined(from_frame(frame), ["y", "mass"], scheme=parse_scheme(validation), test_share=test_share)
    for study in examined_studies(found):
        own, split = sample[study.dataset.table_rows], study.problem.split
        assert parted(split.units, own) == parted(own, split.units) == 0
        assert not set(own[split.rows]) & set(own[split.test_rows])
        assert len(split.test_rows) / len(own) == pytest.approx(test_share, abs=0.08)
        for each in (split, inner_problem(study, 0).split):
            assert all(not set(own[learned]) & set(own[held]) for learned, held in map(each.fold, range(each.folds)))
    assert validation != "repeated:3x2" or (split.held_in[0] != split.held_in[1] - 3).any()


def test_copies_that_time_order_must_part_are_told_of():
    table = from_frame(replicates(noise=0, shuffled=True)[0])
    assert "duplicate-rows" in ids(study_of(table, scheme=parse_scheme("time")).notices)
    assert "duplicate-rows" not in ids(study_of(table).notices)


@pytest.mark.parametrize("seed", range(5))
def test_linked_rows_are_the_components_of_their_graph(seed):
    first, second = np.random.default_rng(seed).integers(200, size=(2, 130))
    expected = connected_components(coo_array((np.ones(130), (first, second)), (200, 200)), directed=False)[1]
    found = connected(200, first, second)
    assert parted(found, expected) == parted(expected, found) == 0


@pytest.mark.parametrize("label", ["S{}-{}", "样品{}_平行{}", "{} ({})"])
def test_replicates_that_are_named_after_their_sample_stay_together(label):
    frame, sample = replicates(each=2, noise=0.4, shuffled=True)
    frame.insert(0, "Tube", list(map(label.format, sample, frame.groupby(sample).cumcount() + 1)))
    codes = examined(from_frame(frame)).setup.groups.codes
    assert (parted(codes, sample), len(set(codes))) == (0, 40)


def test_such_names_alone_group_nothing():
    frame = replicates(samples=80, each=1)[0]
    frame.insert(0, "Well", [f"P{row // 4}-{row % 4 + 1}" for row in range(80)])
    assert examined(from_frame(frame)).setup.groups is None
