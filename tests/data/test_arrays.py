import numpy as np
import pytest
from scipy.spatial.distance import cdist

from learnerapp.data.arrays import distinct_count, has_fractions, order_of, ranked
from learnerapp.data.checks.copies import _nearest
from learnerapp.data.fingerprints import fingerprints

RANDOM = np.random.default_rng(0)
WHOLE = RANDOM.integers(-40, 90, 400)
GAPPY = np.where(RANDOM.random(400) < 0.2, np.nan, WHOLE)


@pytest.mark.parametrize(
    "values",
    [
        WHOLE,
        WHOLE % 5,
        WHOLE + 2**60,
        GAPPY,
        GAPPY * 1e9,
        GAPPY * 16 + 1e17,
        np.append(GAPPY, 1e-20),
        np.append(GAPPY, [1e308, -1e308]),
        np.append(GAPPY, np.inf),
        np.full(400, np.nan),
        np.zeros(0),
    ],
)
def test_counting_gives_what_sorting_does(values):
    distinct, codes = np.unique(values, return_inverse=True)
    np.testing.assert_equal(ranked(values), (distinct, codes))
    np.testing.assert_array_equal(order_of(codes - 1), np.argsort(codes, kind="stable"))
    assert distinct_count(codes) == len(distinct)


def test_a_fraction_is_found_wherever_it_stands():
    assert not has_fractions(GAPPY)
    assert has_fractions(np.append(GAPPY, -0.5))


def test_the_nearest_rows_are_found_across_blocks():
    x, probes = RANDOM.normal(size=(3, 2000)).T.round(1), np.arange(0, 2000, 7)
    np.testing.assert_allclose(_nearest(x, probes), np.sort(cdist(x[probes], x))[:, 1:21], atol=1e-6)


@pytest.mark.parametrize(("exact", "known"), [(False, -4933745530692955120), (True, -6049949057846465120)])
def test_a_row_has_the_fingerprint_that_model_files_hold_wherever_it_stands(exact, known):
    assert set(fingerprints(np.tile([1.5, np.nan, -0.0], (40_000, 1)), exact).tolist()) == {known}
