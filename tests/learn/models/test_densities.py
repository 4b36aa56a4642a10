import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import median_abs_deviation, multivariate_normal, norm
from sklearn.naive_bayes import CategoricalNB

from tests.learn.models.presets import blobs, edge, errors, fit, iris, training_set


def posteriors(x, y, log_density):
    """Bayes' rule, where log_density(rows of a class) gives a value for each row of x."""
    return softmax(np.column_stack([log_density(y == k) + np.log(np.mean(y == k)) for k in np.unique(y)]), axis=1)


def test_the_baseline_gives_the_class_shares_or_the_mean():
    x = np.arange(4.0)[:, None]
    assert fit("baseline", training_set(x, [0, 1, 1, 1])).score(x)[2] == pytest.approx([0.25, 0.75])
    assert fit("baseline", training_set(x, [1.0, 2, 3, 10], np.array([2, 1, 1, 1]))).score(x)[0] == pytest.approx([3.4])


def test_the_linear_discriminant_of_iris_is_matlabs():
    model = fit("linear-discriminant", iris())
    assert errors(model, iris()) == 3
    assert edge(model, iris()) == pytest.approx(0.9454289377, abs=1e-10)


@pytest.mark.parametrize("boundary", ["linear", "quadratic"])
@pytest.mark.parametrize(
    "columns, covariance, shrinkage", [(4, "full", 0), (4, "full", 0.3), (4, "diagonal", 0), (70, "full", 0.5)]
)
def test_discriminants_follow_bayes_rule_with_gaussian_densities(boundary, columns, covariance, shrinkage):
    x, y = blobs(50, columns, 3)
    x *= np.arange(1, columns + 1)
    new = (x[:25] + x[25:]) / 2
    pooled = sum(np.cov(x[y == k].T) * (np.sum(y == k) - 1) for k in range(3)) / (50 - 3)

    def log_density(members):
        own = pooled if boundary == "linear" else np.cov(x[members].T)
        own = np.diag(np.diag(own)) if covariance == "diagonal" else own
        shrunk = (1 - shrinkage) * own + shrinkage * np.diag(np.diag(pooled))
        return multivariate_normal(x[members].mean(axis=0), shrunk).logpdf(new)

    model = fit(f"{boundary}-discriminant", training_set(x, y), covariance=covariance, shrinkage=shrinkage)
    np.testing.assert_allclose(model.score(new), posteriors(new, y, log_density), atol=1e-8)


def test_copied_and_constant_columns_do_not_change_the_linear_discriminant():
    x, y = blobs(80, 3, 3)
    padded = np.column_stack([x, x[:, 0], x[:, 1] - x[:, 2], np.full(80, 0.1)])
    plain = fit("linear-discriminant", training_set(x, y)).score(x)
    np.testing.assert_allclose(fit("linear-discriminant", training_set(padded, y)).score(padded), plain, atol=1e-7)


@pytest.mark.parametrize("id", ["linear-discriminant", "quadratic-discriminant", "gaussian-naive-bayes"])
def test_a_column_that_is_constant_within_each_class_is_used(id):
    y = np.arange(40) % 2
    data = training_set(np.column_stack([np.random.default_rng(0).normal(size=40), y]), y)
    assert errors(fit(id, data), data) == 0


@pytest.mark.parametrize("id", ["linear-discriminant", "quadratic-discriminant"])
@pytest.mark.parametrize("columns", [59, 60, 61, 300])
def test_discriminants_stay_accurate_where_too_few_rows_make_the_covariance_singular(id, columns):
    x, y = blobs(260, columns, 2)
    x += np.random.default_rng(1).normal(size=x.shape)
    model = fit(id, training_set(x[:60], y[:60]))
    assert errors(model, training_set(x[60:], y[60:])) < 10


def test_gaussian_naive_bayes_multiplies_bell_curves():
    x, y = blobs(70, 4, 3)
    expected = posteriors(x, y, lambda rows: norm(x[rows].mean(0), x[rows].std(0, ddof=1)).logpdf(x).sum(axis=1))
    np.testing.assert_allclose(fit("gaussian-naive-bayes", training_set(x, y)).score(x), expected, atol=1e-12)


@pytest.mark.parametrize("multiple", [1, 3])
def test_kernel_naive_bayes_is_within_a_few_thousandths_of_the_full_sum(multiple):
    x, y = blobs(500, 3, 2)
    x[:, 0] = np.exp(x[:, 0])
    new = np.vstack([x[:50] + 0.05, [1e4, 0, 0]])

    def log_density(rows):
        width = multiple * median_abs_deviation(x[rows]) / 0.6745 * (4 / (3 * rows.sum())) ** 0.2
        return logsumexp(norm(x[rows], width).logpdf(new[:, None]), axis=1, b=1 / rows.sum()).sum(axis=1)

    model = fit("kernel-naive-bayes", training_set(x, y), width=multiple)
    np.testing.assert_allclose(model.score(new), posteriors(new, y, log_density), atol=2e-3)


def test_categories_are_multinomial_with_one_added():
    random = np.random.default_rng(0)
    codes, y = random.integers([3, 2], size=(40, 2)), random.integers(3, size=40)
    x = np.hstack([np.eye(3)[codes[:, 0]], np.eye(2)[codes[:, 1]]])
    model = fit("gaussian-naive-bayes", training_set(x, y, source=[0, 0, 0, 1, 1]))
    np.testing.assert_allclose(model.score(x), CategoricalNB().fit(codes, y).predict_proba(codes))


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_rare_levels_that_one_class_lacks_do_not_swamp_the_quadratic_discriminant(covariance):
    x, y = blobs(3000, 3, 2)
    levels = np.zeros(3000, int)
    levels[np.flatnonzero(y)[:20]] = np.arange(1, 21)
    plain, data = training_set(x, y), training_set(np.hstack([x, np.eye(21)[levels]]), y, source=[0, 1, 2] + [3] * 21)
    without, with_levels = (errors(fit("quadratic-discriminant", d, covariance=covariance), d) for d in (plain, data))
    assert with_levels < without + 30
