import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp.learn.ranking import effort
from learnerapp.learn.ranking.catalogue import rank
from tests.learn.ranking.datasets import dataset


def by_definition(x, y, k, classes, categories):
    """For whole numbers, whose distances are compared exactly."""
    spans = np.ptp(x, axis=0)
    spans[list(categories)] = 1
    found, steps = np.zeros((3, x.shape[1])), np.lcm.reduce(spans) // spans
    for i in range(len(x)):
        apart = np.minimum(np.abs(x - x[i]), spans)
        diffs, others = apart / spans, np.argsort(apart @ steps, kind="stable")
        others = others[others != i]
        if classes:
            for c in np.unique(y):
                if len(near := others[y[others] == c][:k]):
                    share = -1 if c == y[i] else np.mean(y == c) / np.mean(y != y[i])
                    found[0] += share * diffs[near].mean(axis=0)
        else:
            near = others[:k]
            u = np.exp(-((np.arange(1, len(near) + 1) / 50) ** 2))
            u, dy = u / u.sum(), np.abs(y[near] - y[i]) / np.ptp(y)
            found += [np.full(x.shape[1], u @ dy), u @ diffs[near], (u * dy) @ diffs[near]]
    a, b, c = found
    return a / len(x) if classes else c / a - (b - c) / (len(x) - a)


@given(
    st.integers(0, 10_000),
    st.sampled_from([9, 33, 260]),
    st.sampled_from([3, 11, 19]),
    st.sampled_from([1, 10, 80]),
    st.booleans(),
)
def test_scores_follow_the_definition_with_ties_and_a_class_of_one(seed, rows, width, k, classes):
    random = np.random.default_rng(seed)
    tops = random.choice([1, 3, 13], width)
    x = np.vstack([random.integers(tops + 1, size=(rows - 2, width)), tops, 0 * tops])
    y = np.append(random.integers(2, size=rows - 1), 3)
    scores = rank(dataset(x, y, classes, categories=(1,)), "relieff", {"neighbors": k}).scores
    assert scores == pytest.approx(by_definition(x, y, k, classes, (1,)), abs=1e-9)


def test_a_large_table_is_sampled_with_the_seed_and_a_notice(monkeypatch):
    x = np.random.default_rng(0).normal(size=(1500, 6))
    data = dataset(x, x[:, 1] * x[:, 4] > 0)
    whole = rank(data, "relieff")
    monkeypatch.setattr(effort, "_RELIEFF_BUDGET", 1)
    first, again, other = (rank(data, "relieff", seed=seed) for seed in (1, 1, 2))
    assert set(first.order[:2]) == {1, 4}
    assert first.scores == pytest.approx(whole.scores, abs=0.01)
    assert first.scores.tolist() == again.scores.tolist() != other.scores.tolist()
    assert "500 of the 1500 rows" in str(first.notices[0])
    assert not whole.notices
