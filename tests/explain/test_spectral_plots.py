"""Plots against wavelength, against scikit-learn's PLS and spectra corrected by hand."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from learnerapp.common.errors import InputError
from learnerapp.common.progress import no_progress
from learnerapp.data.spectra import channel_numbers
from learnerapp.learn.fitting import rank_predictors
from learnerapp.learn.preprocessing.screening import corrections_of
from learnerapp.learn.validation import rank_without_test_rows
from learnerapp.plots.specs.marks import Bars, Bundle, Line
from learnerapp.study.rankings import known_ranking
from tests.explain.explained import blobs, table_of, trained
from tests.plots.specs.studies import build, marks_of

RANDOM, NM = np.random.default_rng(0), np.r_[900:940:2, 1000:1020:2]
FAT = RANDOM.uniform(1, 9, 60)
X = RANDOM.uniform(0.5, 2, (60, 1)) * (NM / 200 + np.outer(FAT / 50, np.exp(-(((NM - 920) / 6) ** 2))))
X += RANDOM.normal(0, 0.002, X.shape)
SNV = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)


@pytest.fixture(scope="module")
def study():
    table = table_of(Age=RANDOM.normal(size=60), **{f"{nm} nm": own for nm, own in zip(NM, X.T, strict=True)}, fat=FAT)
    made = trained(table, "pls", {"spectra": "snv", "components": 3})
    return replace(made, defaults=made.defaults.with_settings({"spectra": "snv"}))


def unbroken(values):
    assert np.isnan(values[..., 20]).all()
    return np.delete(values, 20, axis=-1)


def vip(peer):
    explained = (peer.x_scores_**2).sum(axis=0) * (peer.y_loadings_**2).sum(axis=0)
    return np.sqrt(len(peer.x_weights_) * peer.x_weights_**2 @ explained / explained.sum())


def test_spectra_are_drawn_as_the_session_corrects_them_or_as_measured(study):
    for options, expected in (({}, SNV), ({"spectra": "none"}, X)):
        chart = build("spectra", study, **options)
        (bundle,) = marks_of(chart, Bundle)
        assert (chart.x.label, chart.scale.label) == ("Wavelength (nm)", "fat")
        assert unbroken(bundle.x).tolist() == NM.tolist()
        assert unbroken(bundle.y) == pytest.approx(expected)
        assert bundle.values == pytest.approx(FAT)
    assert unbroken(build("spectra", study, show="means").marks[0].y) == pytest.approx(SNV.mean(axis=0))


def test_coefficients_and_vip_are_those_of_scikit_learn(study):
    peer = PLSRegression(3).fit(np.c_[study.dataset.x[:, 0], SNV], FAT)

    def drawn(id, **options):
        return unbroken(marks_of(build(id, study, **options), Line)[0].y)

    assert drawn("spectral-coefficients") == pytest.approx(peer.coef_[0, 1:])
    assert drawn("spectral-coefficients", standardized=True) == pytest.approx(peer.coef_[0, 1:] * SNV.std(0, ddof=1))
    assert drawn("vip") == pytest.approx(vip(peer)[1:])


def test_without_a_spectrum_vip_is_bars_and_classes_have_it_too():
    study = trained(blobs(), "pls", {"components": 2})
    x, y = study.dataset.x, np.eye(3)[study.dataset.y.astype(int)]
    peer = PLSRegression(2, scale=False, tol=1e-20).fit((x - x.mean(axis=0)) / x.std(axis=0), y)
    assert marks_of(build("vip", study), Bars)[0].values == pytest.approx(np.sort(vip(peer))[::-1], 1e-5)


def test_a_ranking_sees_the_corrected_channels_as_selection_does(study):
    raw, corrected = (
        rank_without_test_rows(study.problem, "ftest", {}, corrections, no_progress)
        for corrections in ({}, corrections_of(study.defaults.settings))
    )
    selecting = study.defaults.with_settings({"select": "ftest"})
    assert corrected.order.tolist() == rank_predictors(study.dataset, selecting, 0).tolist() != raw.order.tolist()
    assert known_ranking(replace(study, rankings=(raw,)), "ftest", raw.settings) is None
    assert known_ranking(replace(study, rankings=(corrected,)), "ftest", raw.settings) is corrected
    chart = build("ranking", replace(study, rankings=(raw,)))
    assert unbroken(chart.marks[0].y) == pytest.approx(corrected.scores[1:]) and "SNV" in chart.subtitle


@pytest.mark.parametrize(
    ("name", "unit"),
    [("{} cm-1", "cm⁻¹"), ("波长{}", "wavelength"), ("{} keV", "keV"), ("x_{}", "")],
)
def test_the_unit_is_read_from_the_names(name, unit):
    numbers, found = channel_numbers([name.format(4000 - 4 * index) for index in range(12)])
    assert (numbers[0], numbers[-1], found) == (4000, 3956, unit)


def test_merely_numbered_channels_can_be_given_their_wavelengths(study):
    numbered = trained(table_of(**{f"x_{i:03}": own for i, own in enumerate(X.T, 1)}, fat=FAT), "pls")
    for kind in ("spectra", "spectral-coefficients", "vip"):
        assert build(kind, numbered).x.label == "Channel"
        chart = build(kind, numbered, axis_unit="cm⁻¹", axis_first=4000, axis_last=1100)
        assert (chart.x.label, chart.x.reversed) == ("Wavenumber (cm⁻¹)", True)
        assert chart.marks[-1].x == pytest.approx(np.arange(4000, 1000, -100))
    with pytest.raises(InputError, match="two different values"):
        build("spectra", numbered, axis_unit="nm", axis_first=850)
