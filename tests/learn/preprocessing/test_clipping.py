import numpy as np
import pytest
from scipy.stats import skew

from learnerapp.learn.preprocessing.clipping import Clipping


def test_ordinary_values_pass_and_a_wild_one_is_held_near_the_rest():
    numbers = np.random.default_rng(0).normal(size=(300, 1))
    numbers[0] = 1e9
    clipped = Clipping.learn(numbers, {"transform": "clip"}).apply(numbers.copy())
    assert (clipped[1:] == numbers[1:]).all()
    assert numbers[1:].max() < clipped[0, 0] < 8


def test_only_skewed_columns_are_logged_and_can_be_brought_back():
    random = np.random.default_rng(0)
    numbers = np.column_stack([random.uniform(size=500), random.lognormal(size=500), np.ones(500)])
    step = Clipping.learn(numbers, {"transform": "log"})
    bent = step.apply(numbers.copy())
    assert (bent[:, [0, 2]] == numbers[:, [0, 2]]).all()
    assert skew(bent[:, 1]) < 1 < skew(numbers[:, 1])
    assert step.backward(1, bent[:, 1]) == pytest.approx(numbers[:, 1].clip(max=step.high[1]))


def test_a_rare_flag_is_not_taken_for_an_outlier():
    flags = (np.arange(500) < 2)[:, None] * 1.0
    assert np.ptp(Clipping.learn(flags, {"transform": "log"}).apply(flags.copy())) > 0
