"""What every preset of the catalogue promises, at the level of prepared rows."""

import math
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest

from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import PRESETS, presets
from tests.learn.models.presets import blobs, settings_for, shape_of, training_set


def name(preset):
    return f"{preset.task}-{preset.id}"


every_preset = pytest.mark.parametrize("preset", PRESETS, ids=name)
ONE_PER_ALGORITHM = list({(p.task, p.algorithm): p for p in reversed(PRESETS)}.values())
every_algorithm = pytest.mark.parametrize("preset", ONE_PER_ALGORITHM, ids=name)


def table(preset, rows=45, columns=3, seed=0):
    return blobs(rows, columns, 3 if preset.task is Task.CLASSIFICATION else 0, seed)


def short(preset):
    """Settings that stop long fits early, for tests that are not about accuracy."""
    return {p.id: min(p.default or 20, 20) for p in preset.parameters if p.id in ("iterations", "learners")}


def fit_and_score(preset, data, x, **given):
    """Scores of new rows, from a model that has passed every check that holds on any table."""
    settings, outputs = settings_for(preset, data, **given), max(data.classes, 1)
    before = [array.copy() for array in (data.x, data.y, data.weights, x)]
    [model] = preset.algorithm.fit(data, [settings])
    model.check(data.x.shape[1], outputs)
    scores = model.score(x)
    assert scores.shape == (len(x), outputs)
    assert scores.dtype == np.float64
    assert np.isfinite(scores).all()
    if data.classes and preset.algorithm.probabilities(settings):
        assert (scores >= 0).all()
        np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-6)
    for array, copy in zip((data.x, data.y, data.weights, x), before, strict=True):
        np.testing.assert_array_equal(array, copy)
    return model, scores


def test_the_catalogue_has_matlabs_presets_under_unique_ids():
    for task, count in ((Task.CLASSIFICATION, 34), (Task.REGRESSION, 28)):
        assert sum(preset.in_matlab for preset in presets(task)) == count
        assert len({preset.id for preset in presets(task)}) == len(presets(task))


def test_the_catalogue_and_the_fitted_records_import_nothing_heavy():
    code = (
        "import sys, learnerapp.learn.models.catalogue, learnerapp.storage.schema as schema\n"
        "schema.kinds_of(object)\n"
        "print(*sorted({'numba', 'pandas', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""


@every_preset
@pytest.mark.parametrize("rows, columns", [(4, 1), (150, 4), (200, 5_000), (100_000, 50)])
def test_defaults_grids_and_search_ranges_are_valid_and_the_cost_is_known(preset, rows, columns):
    shape = Shape(rows, columns, 2 if preset.task is Task.CLASSIFICATION else 0)
    settings = resolve(preset.parameters, complete(preset.parameters, {}), shape)
    assert set(preset.values) | set(preset.automatic) | preset.algorithm.shares <= set(settings)
    points = 1
    for parameter in preset.parameters:
        axis = list(parameter.grid(shape)) if callable(parameter.grid) else []
        points *= len(axis) if callable(parameter.grid) else parameter.grid or 1
        ends = parameter.search(shape) if parameter.search else ()
        assert sorted(ends) == list(ends)
        for value in (settings[parameter.id], *axis, *ends):
            assert parameter.parse(value) == value
    assert 1 <= points <= 110
    cost = preset.algorithm.cost(shape, settings)
    assert 0 < cost.seconds < math.inf
    assert 0 <= cost.bytes < math.inf


@every_preset
def test_it_beats_guessing_on_new_rows_and_scores_each_row_alone(preset):
    # The coarsest and finest presets need many rows to do anything.
    x, y = table(preset, 400 if preset.id.startswith(("coarse", "fine")) else 160)
    model, scores = fit_and_score(preset, training_set(x[60:], y[60:]), x[:60], **short(preset))
    if preset.id != "baseline" and preset.task is Task.CLASSIFICATION:
        assert np.mean(scores.argmax(axis=1) == y[:60]) > 0.5
    elif preset.id != "baseline":
        assert np.mean((scores[:, 0] - y[:60]) ** 2) < 0.9 * np.var(y[:60])
    np.testing.assert_allclose(model.score(x[7:8]), scores[7:8], rtol=1e-3, atol=1e-4)
    assert model.score(x[:0]).shape == (0, scores.shape[1])
    assert np.isfinite(model.score(x[:3] * 1e6)).all()


def awkward_tables(preset):
    x, y = table(preset, 24)
    levels = np.eye(3)[np.arange(24) % 3]
    yield training_set(np.column_stack([x, x[:, 0], x[:, 0] - x[:, 1], np.zeros(24), np.full(24, 0.1)]), y)
    yield training_set(np.column_stack([x, levels]), y, 1.0 + np.arange(24) % 4, [0, 1, 2, 3, 3, 3])
    yield training_set(levels, y, source=[0, 0, 0])
    yield training_set(np.ones((24, 2)), y)
    yield training_set(x[:, :1], y)
    yield training_set(*table(preset, 9, 25))
    if preset.task is Task.CLASSIFICATION:
        yield training_set(x, np.where(np.arange(24) == 5, 2, y % 2))
        yield training_set(np.column_stack([x, y % 2]), y % 2)
        yield training_set(x[:2], [0, 1])
    else:
        yield training_set(x, np.full(24, 3.0))
        yield training_set(x[:2], y[:2])


@every_preset
def test_it_trains_on_awkward_tables(preset):
    for data in awkward_tables(preset):
        fit_and_score(preset, data, np.vstack([data.x, data.x[:2] + 0.5]), **short(preset))


@every_algorithm
def test_every_choice_and_the_ends_of_every_search_range_work(preset):
    x, y = table(preset, 24)
    data = training_set(np.column_stack([x, x[:, 0], np.ones(24)]), y)
    for parameter in preset.parameters:
        values = [choice.id for choice in parameter.choices] or [False, True] * (parameter.type == "switch")
        values += parameter.search(shape_of(data)) if parameter.search else ()
        needed = {parameter.only_when[0]: parameter.only_when[1][0]} if parameter.only_when else {}
        for value in values:
            fit_and_score(preset, data, data.x, **short(preset) | needed | {parameter.id: value})


@every_preset
@pytest.mark.parametrize("outlier", [0, 1e9])
def test_varying_some_columns_scores_as_the_altered_rows_do(preset, outlier):
    x, y = table(preset, columns=30)
    [model] = preset.algorithm.fit(training_set(x, y), [settings_for(preset, training_set(x, y), **short(preset))])
    rows = table(preset, columns=30, seed=1)[0]
    rows[0, 0] += outlier
    varied, before = model.varied(rows), rows.copy()
    for columns in (slice(0, 1), slice(1, 4), slice(29, 30), np.array([0, 7, 28])):
        altered = before.copy()
        altered[:, columns] = x[:, columns]
        np.testing.assert_allclose(varied(columns, x[:, columns]), model.score(altered), atol=1e-5)
    np.testing.assert_array_equal(rows, before)


@every_algorithm
def test_the_same_seed_gives_the_same_model(preset):
    x, y = table(preset)
    first, second = (fit_and_score(preset, training_set(x, y, seed=3), x + 0.1, **short(preset))[1] for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("preset", [p for p in ONE_PER_ALGORITHM if p.task is Task.CLASSIFICATION], ids=name)
def test_a_heavier_class_is_predicted_more_often(preset):
    x, y = blobs(160, 2, 2)
    x += np.random.default_rng(1).normal(scale=1.5, size=x.shape)
    # A model that reproduces every training row has no trade-off for weights to shift.
    smooth = {"neighbors": 15, "max_splits": 2}
    given = short(preset) | {p.id: smooth[p.id] for p in preset.parameters if p.id in smooth}
    light, heavy = (
        fit_and_score(preset, training_set(x[:100], y[:100], weight ** y[:100]), x[100:], **given)[1].argmax(axis=1)
        for weight in (0.1, 10.0)
    )
    assert heavy.sum() > light.sum()


@pytest.mark.parametrize("preset", [p for p in ONE_PER_ALGORITHM if p.algorithm.shares], ids=name)
def test_a_batch_gives_the_models_that_are_fitted_one_by_one(preset):
    x, y = table(preset, 80)
    data = training_set(x[:60], y[:60])
    changes = [{}]
    for parameter in preset.parameters:
        if parameter.id in preset.algorithm.shares:
            values = [choice.id for choice in parameter.choices]
            if parameter.type == "integer":
                values = [7, 2, 13]
            elif parameter.search:
                values = np.geomspace(*parameter.search(shape_of(data)), 5)[1:-1].tolist()
            changes += [{parameter.id: value} for value in values]
    changes = [short(preset) | change for change in changes]
    models = preset.algorithm.fit(data, [settings_for(preset, data, **change) for change in changes])
    together = type(models[0]).score_batch(models, x[60:])
    for change, model, scores in zip(changes, models, together, strict=True):
        model.check(3, max(data.classes, 1))
        alone = fit_and_score(preset, data, x[60:], **change)[1]
        np.testing.assert_allclose(scores, alone, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(model.score(x[60:]), alone, rtol=1e-9, atol=1e-9)


def damaged(record):
    """Copies of the record in which one array, at any depth, is cut short or holds a wild value."""
    for field in fields(record):
        value = getattr(record, field.name)
        if isinstance(value, np.ndarray) and value.size:
            wild = np.full_like(value, np.nan if value.dtype.kind == "f" else 10**6)
            variants = [value[:-1], value[..., :-1], value[None], wild]
        elif isinstance(value, tuple) and value and hasattr(value[0], "__dataclass_fields__"):
            variants = [value[:-1], *((part, *value[1:]) for part in damaged(value[0]))]
        else:
            variants = damaged(value) if hasattr(value, "__dataclass_fields__") else []
        for variant in variants:
            yield replace(record, **{field.name: variant})


@every_algorithm
def test_a_damaged_model_is_refused_or_still_scores(preset):
    x, y = table(preset)
    model, scores = fit_and_score(preset, training_set(x, y), x, **short(preset))
    with pytest.raises(ValueError, match=r"\w"):
        model.check(3, scores.shape[1] + 1)
    for copy in damaged(model):
        try:
            copy.check(3, scores.shape[1])
        except ValueError:
            continue
        assert copy.score(x).shape == scores.shape
        assert np.isfinite(copy.score(x)).all()
