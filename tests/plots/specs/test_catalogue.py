"""What every kind of plot must do."""

import subprocess
import sys
from dataclasses import replace

import pytest

from learnerapp.api.session import Session
from learnerapp.common.errors import InputError
from learnerapp.common.parameters import complete
from learnerapp.common.tasks import Task
from learnerapp.data.samples import SAMPLES
from learnerapp.plots.qt.figures import figure_svg
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import CHARTS, find_chart
from learnerapp.plots.specs.tabulate import chart_table
from tests.plots.specs.kinds import charts_for
from tests.plots.specs.studies import build, make_study, own_kinds

STUDIES = {"two classes": make_study(2), "four classes": make_study(4, repeats=2), "regression": make_study(0)}
CASES = [(name, kind.id) for name, study in STUDIES.items() for kind in own_kinds(study.task)]


def test_ids_are_unique_and_found():
    assert [find_chart(kind.id) for kind in CHARTS] == list(CHARTS)
    assert find_chart("roc") not in charts_for(Task.REGRESSION)


@pytest.mark.parametrize(("name", "id"), CASES)
def test_every_choice_of_every_option_gives_a_titled_chart_with_data(name, id):
    study, kind = STUDIES[name], find_chart(id)
    for on_test in {False, kind.for_test}:
        parameters = kind.drawing.options(View(study, set_id="test" if on_test else "validation"))
        assert complete(parameters, {p.id: p.default for p in parameters}) == complete(parameters, {})
        variants = [{}]
        for parameter in () if kind.drawing.request else parameters:
            values = [not parameter.default] if parameter.type == "switch" else [c.id for c in parameter.choices[:10]]
            variants += [{parameter.id: value} for value in values]
        for options in variants:
            chart = build(id, study, on_test, card=2, **options)
            assert chart.title
            assert all(axis.label or axis.categories for axis in (chart.x, chart.y))
            table = chart_table(chart)
            assert len(table) > 0
            assert {len(column.values) for column in table.columns} == {len(table)}
            assert len(set(table.names)) == len(table.names)


@pytest.mark.parametrize(("name", "id"), CASES)
def test_without_models_a_chart_draws_the_data_or_says_what_it_waits_for(name, id):
    study = replace(STUDIES[name], cards=())
    if find_chart(id).needs in ("table", "response"):
        assert build(id, study).marks
    else:
        with pytest.raises(InputError, match="Train"):
            build(id, study)


@pytest.fixture(scope="module", params=["iris", "reaction-yield"])
def real_study(request):
    """With a tuned tree and a linear model, both tested and so fitted, and a ranking."""
    sample = next(sample for sample in SAMPLES if sample.id == request.param)
    with Session(sample.path, sample.response, validation="kfold:3", test=0.2, jobs=1) as session:
        classifies = sample.task is Task.CLASSIFICATION
        session.train("logistic-regression" if classifies else "linear")
        session.tune("fine-tree", {"max_splits": [2, 5], "min_leaf": [2, 8]})
        session.test()
        session.rank("anova" if classifies else "ftest")
        return session.study


def test_every_kind_draws_a_real_session(qapp, real_study):
    for kind in (kind for kind in charts_for(real_study.task) if kind.offered(real_study)):
        last = max(place for place, card in enumerate(real_study.cards) if kind.suits_model(card.recipe))
        try:
            chart = build(kind.id, real_study, card=last)
        except InputError:  # Some plots are for a tuned model, or an untuned one.
            chart = build(kind.id, real_study, card=last - 1)
        assert chart.title, kind.id
        assert len(chart_table(chart)) > 0, kind.id
        assert "<text" in figure_svg(chart), kind.id


def test_the_drawings_import_nothing_heavy():
    code = "import sys, learnerapp.plots.specs.catalogue as c; [kind.drawing for kind in c.CHARTS]; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "scipy", "sklearn", "numba", "PySide6"} & set(loaded)
