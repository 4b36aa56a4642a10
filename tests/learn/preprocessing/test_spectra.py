import numpy as np
import pandas as pd
import pytest
from scipy.signal import savgol_filter

from learnerapp.common.errors import InputError
from learnerapp.data.spectra import find_spectra
from learnerapp.learn.ranking.catalogue import rank
from learnerapp.learn.recipe import default_recipe
from tests.learn.preprocessing.tables import absorbances, dataset_of, learned

FRAME, NEW = absorbances(), dataset_of(absorbances(7, seed=1)).x
SPECTRA = FRAME.iloc[:, 1:-2].to_numpy()
NOISE = np.random.default_rng(0).normal(size=SPECTRA.shape)


def snv(rows):
    frame = pd.DataFrame(rows)
    return frame.sub(frame.mean(axis=1), axis=0).div(frame.std(axis=1), axis=0).to_numpy()


def msc(rows):
    lines = [np.polyfit(SPECTRA.mean(axis=0), row, 1) for row in rows]
    return np.array([(row - intercept) / slope for row, (slope, intercept) in zip(rows, lines, strict=True)])


def found(x, names, asked=False):
    spectra = find_spectra(dataset_of(pd.DataFrame(x, columns=list(names))), asked=asked)
    return [(own.predictors[0], own.predictors[-1]) for own in spectra]


@pytest.mark.parametrize(
    ("settings", "reference"),
    [
        ({"spectra": "snv"}, snv),
        ({"spectra": "msc"}, msc),
        ({"spectra": "derivative1"}, lambda rows: savgol_filter(rows, 11, 2, deriv=1)),
        ({"spectra": "derivative2", "spectra_window": 6}, lambda rows: savgol_filter(rows, 7, 2, deriv=2)),
        ({"spectra": "derivative1", "spectra_window": 99}, lambda rows: savgol_filter(rows, 39, 2, deriv=1)),
        ({"spectra": "snv-derivative2", "spectra_window": 3}, lambda rows: savgol_filter(snv(rows), 3, 2, deriv=2)),
    ],
)
def test_only_the_spectrum_is_corrected_and_as_the_references_do(settings, reference):
    prepared = learned(FRAME, **settings).transform(NEW)
    np.testing.assert_allclose(prepared[:, 1:-1], reference(NEW[:, 1:-1]), atol=1e-10)
    np.testing.assert_array_equal(prepared[:, [0, -1]], NEW[:, [0, -1]])


@pytest.mark.parametrize("name", ["{}", "{} nm", "x_{:04}", "V{}", "波长{}", "{}.5 cm-1", "A({})"])
@pytest.mark.parametrize("numbers", [range(1, 41), range(4000, 3840, -4)], ids=str)
def test_a_spectrum_is_recognized_under_many_names(name, numbers):
    assert found(FRAME.iloc[:, :-1].to_numpy(), ["Heat", *map(name.format, numbers), "Mass"]) == [(1, 40)]


def test_values_alone_or_plain_names_alone_are_enough():
    letters = [first + second for first in "ABCDEFG" for second in "ABCDEF"]
    assert found(FRAME.iloc[:, :-1].to_numpy(), letters) == [(1, 40)]
    assert found(FRAME.iloc[:, :-1].to_numpy(), (f"V{n}" for n in range(42))) == [(1, 40)]
    assert found(NOISE, FRAME.columns[1:-2]) == [(0, 39)]


def test_numbered_columns_that_are_no_spectrum_are_not_offered():
    genes = [f"gene{n}" for n in range(40)]
    assert found(NOISE, genes, asked=True) == found(NOISE, map(str, range(40)), asked=True) == []
    assert found(NOISE + 5 * NOISE[:, :1], genes) == []
    assert found(SPECTRA, map(str, range(1980, 2020))) == []
    assert found(SPECTRA[:, :12], (f"month {n}" for n in range(12))) == []
    assert found(SPECTRA[:, :12], (f"band {n}" for n in range(12)), asked=True) == [(0, 11)]
    with pytest.raises(InputError, match="no spectrum"):
        learned(pd.DataFrame(NOISE, columns=genes), spectra="snv")


def test_two_spectra_are_corrected_apart():
    names = [f"{kind} {900 + n}" for kind in ("NIR", "Raman") for n in range(20)]
    prepared = learned(pd.DataFrame(SPECTRA, columns=names), spectra="snv").transform(SPECTRA)
    np.testing.assert_allclose(prepared, np.hstack([snv(SPECTRA[:, :20]), snv(SPECTRA[:, 20:])]))


def test_a_derivative_allows_for_a_band_that_was_cut_out():
    channels = np.r_[0:15, 30:45]
    frame = pd.DataFrame(np.outer([1, 2, 3], channels**2.0), columns=[f"{400 + 2 * n} nm" for n in channels])
    prepared = learned(frame, spectra="derivative1").transform(frame.to_numpy())
    np.testing.assert_allclose(prepared, np.outer([1, 2, 3], 2 * channels), atol=1e-9)


@pytest.mark.parametrize("method", ["snv", "msc", "derivative2"])
def test_gaps_are_bridged_along_the_row_and_flat_or_empty_rows_do_no_harm(method):
    frame = FRAME.copy()
    frame.iloc[0, 1:-2], frame.iloc[1, 1:-2], frame.iloc[2, 5] = np.nan, 0.1, np.nan
    preparation, rows = learned(frame, spectra=method), NEW[[0, 0]]
    rows[0, 9], rows[1, 9] = np.nan, rows[1, [8, 10]].mean()
    np.testing.assert_allclose(*preparation.transform(rows), atol=1e-12)
    assert abs(preparation.transform(dataset_of(frame).x)[:, 1:-1]).max() < 10


def test_channels_are_ranked_once_corrected_and_the_whole_spectrum_is_read():
    preparation = learned(FRAME, spectra="snv", select="ftest", top=3)
    best = np.sort(rank(dataset_of(pd.DataFrame(snv(SPECTRA)).assign(Fat=FRAME["Fat"])), "ftest").order[:3])
    assert preparation.chosen.tolist() == (1 + best).tolist() != learned(FRAME, select="ftest", top=3).used.tolist()
    assert preparation.used.tolist() == list(range(1, 41))
    np.testing.assert_allclose(preparation.narrowed().transform(NEW[:, 1:-1]), snv(NEW[:, 1:-1])[:, best])
    assert learned(FRAME.assign(Fat=FRAME["Heat"]), spectra="snv", select="ftest", top=1).used.tolist() == [0]


def test_recipes_share_a_ranking_only_where_they_rank_the_same_numbers():
    base = default_recipe(dataset_of(FRAME).task).with_settings({"select": "ftest"})
    changes = [{}, {"spectra": "snv"}, {"spectra": "derivative1"}, {"spectra": "derivative1", "spectra_window": 5}]
    changes += [{"log_response": True}, {"drop_redundant": True}, {"drop_redundant": True, "fill": "zero"}]
    assert len({base.with_settings(change).ranking_key for change in changes}) == len(changes)
    assert base.with_settings({"transform": "power", "spectra_window": 5}).ranking_key == base.ranking_key
