"""Correlations, components and clusters against SciPy, pandas and published values."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.stats import zscore
from sklearn.datasets import load_iris, make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score

from learnerapp.common.errors import InputError
from learnerapp.explore import clustering, correlation
from learnerapp.explore.cluster_options import grouping_of
from learnerapp.explore.clustering import NOISE, cluster, with_clusters
from learnerapp.explore.space import Space, cloud_of, principal_components
from tests.explain.explained import blobs, table_of

IRIS = load_iris().data


def numbers(x):
    return table_of(**{f"x{index}": own for index, own in enumerate(np.transpose(x))})


def clustered(table, scaling="zscore", **settings):
    return cluster(table, Space(table.names, scaling), grouping_of(settings))


def gappy():
    x = np.c_[IRIS + np.array([1e9, 0, 0, 0]), np.full(150, 0.1), np.r_[1, 2, np.full(148, np.nan)]]
    return np.where(np.random.default_rng(0).random(x.shape) < 0.1, np.nan, x)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
@pytest.mark.parametrize("x", [IRIS, gappy()])
def test_correlations_are_pairwise_and_blank_where_undefined(method, x):
    table = numbers(x)
    expected = pd.DataFrame(x - np.nanmin(x, axis=0)).corr(method, min_periods=3).to_numpy()
    assert correlation.correlations(table, table.names, method).values == pytest.approx(expected, nan_ok=True)


def test_spearman_on_a_large_table_with_gaps_is_close_and_says_so(monkeypatch):
    monkeypatch.setattr(correlation, "_MOST_RERANKED", 0)
    table = numbers(gappy()[:, :4])
    found = correlation.correlations(table, table.names, "spearman")
    assert found.ranked_once
    assert found.values == pytest.approx(pd.DataFrame(gappy()[:, :4]).corr("spearman").to_numpy(), abs=0.02)


def test_the_components_of_iris_are_the_published_ones_whatever_the_offset():
    table = numbers(IRIS + 1e7)
    raw, scaled = (principal_components(table, Space(table.names, scaling)) for scaling in ("none", "zscore"))
    assert raw.shares == pytest.approx([0.9246, 0.0531, 0.0171, 0.0052], abs=1e-4)
    assert raw.loadings[:, 0] == pytest.approx([0.3614, -0.0845, 0.8567, 0.3583], abs=1e-4)
    assert scaled.scores.var(axis=0, ddof=1) == pytest.approx([2.9185, 0.9140, 0.1468, 0.0207], abs=1e-4)


def test_gaps_are_filled_constants_dropped_and_categories_named():
    table = table_of(a=[1, np.nan, 3, 8], flat=[2, 2, 2, 2], site=([0, 2, 2, 0], "NES"))
    cloud = cloud_of(table, Space(table.names, "none", categories=True))
    assert cloud.names == ("a", "site = N", "site = S")
    assert cloud.x.tolist() == [[1, 1, 0], [3, 0, 1], [3, 0, 1], [8, 1, 0]]
    assert [n.id for n in cloud_of(table, Space(table.names)).notices] == [
        "categories-unused",
        "gaps-filled-for-exploring",
    ]


@pytest.mark.parametrize("method", ["kmeans", "hierarchical", "dbscan"])
@pytest.mark.parametrize("most_rows", [5000, 60])
def test_every_method_finds_clear_groups_largest_first_also_from_a_sample(method, most_rows, monkeypatch):
    monkeypatch.setattr(clustering, "MOST_ROWS", most_rows)
    table = blobs()
    found = clustered(table, "none", method=method)
    labels = found.partition.labels
    kept = labels != NOISE
    assert kept.mean() > 0.9
    assert np.array_equal(labels[kept], table.column("group").values[kept])
    assert any("60 of the 90" in str(notice) for notice in found.notices) == (most_rows == 60)


def test_the_search_goes_on_past_ten_clusters_while_they_get_better():
    assert clustered(blobs((8,) * 14, columns=15), "none").partition.count == 14


def test_iris_has_its_known_silhouettes():
    found = clustered(numbers(IRIS), "none").partition
    assert (found.count, found.silhouette, found.tried[3]) == pytest.approx((2, 0.6810, 0.5528), abs=1e-4)


@pytest.mark.parametrize(
    ("distance", "metric", "linkage"),
    [("euclidean", "euclidean", "ward"), ("cosine", "cosine", "complete"), ("pearson", "correlation", "average")],
)
def test_hierarchical_clusters_heights_and_silhouettes_match_scipy(distance, metric, linkage):
    x = np.random.default_rng(0).normal(size=(40, 5))
    found = clustered(numbers(x), method="hierarchical", distance=distance, linkage=linkage, clusters=4).partition
    tree = hierarchy.linkage(zscore(x, ddof=1), linkage, metric)
    assert adjusted_rand_score(found.labels, hierarchy.fcluster(tree, 4, "maxclust")) == 1
    assert np.sort(found.dendrogram.heights[:, 1]) == pytest.approx(tree[:, 2])
    assert found.silhouette == pytest.approx(silhouette_score(zscore(x), found.labels, metric=metric))


def test_tied_distances_still_give_the_number_that_was_asked_for():
    found = clustered(numbers(np.arange(12)[:, None]), "none", method="hierarchical", linkage="single", clusters=5)
    assert found.partition.count == 5


def test_dbscan_follows_shapes_marks_outliers_and_repeats_with_the_radius_it_shows():
    x, moon = make_moons(300, noise=0.04, random_state=0)
    table = numbers(np.r_[x, [[4, 4]]])
    found = clustered(table, method="dbscan").partition
    assert adjusted_rand_score(found.labels[:-1], moon) > 0.97
    assert np.array_equal(
        clustered(table, method="dbscan", radius=f"{found.radius:.3g}").partition.labels, found.labels
    )
    labelled = with_clusters(with_clusters(table, found), found)
    assert labelled.names[-2:] == ("cluster", "cluster_2")
    assert labelled.column("cluster").text(300) == "Noise"


def test_profiles_are_means_in_the_original_units_without_the_gaps():
    table = blobs()
    table.column("x2").values[0] = np.nan
    profile = clustered(table, clusters=3).profile
    means = {trait.name: own for trait, own in zip(profile.traits, profile.means, strict=True)}
    assert means["x2"] == pytest.approx(pd.Series(table.column("x2").values).groupby(table.columns[-1].values).mean())
    assert means["group = G1 (%)"].tolist() == [0, 100, 0]


def test_clusters_in_noise_are_called_doubtful():
    found = clustered(numbers(np.random.default_rng(0).normal(size=(100, 8))))
    assert [notice.id for notice in found.notices] == ["weak-clusters"]


@pytest.mark.parametrize(
    ("x", "settings", "id"),
    [
        (np.eye(2), {}, "explore-few-rows"),
        (np.ones((9, 2)), {}, "explore-nothing-varies"),
        (np.full((9, 2), np.nan), {}, "explore-nothing-varies"),
        (np.tile(np.eye(2), (5, 1)), {"clusters": 3}, "too-many-clusters"),
        (IRIS[:, :2], {"distance": "pearson"}, "distance-few-columns"),
        (IRIS[:4], {"method": "dbscan"}, "too-many-neighbors"),
    ],
)
def test_what_cannot_be_clustered_is_refused(x, settings, id):
    with pytest.raises(InputError) as refusal:
        clustered(numbers(x), **settings)
    assert refusal.value.message.id == id
