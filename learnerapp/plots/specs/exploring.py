"""The options, colors and words that the plots of the Explore tab share."""

from collections.abc import Iterable

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message
from learnerapp.common.parameters import Parameter, Settings, find_parameter
from learnerapp.common.tasks import Task
from learnerapp.data.table import Column, Kind
from learnerapp.explore.space import Components, Space, mostly_categories
from learnerapp.learn.preprocessing.options import cleaning_parameters
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.marks import Axis
from learnerapp.plots.specs.sources import sentences
from learnerapp.study.study import Study

MOST_SERIES = 30
SCALING = find_parameter(cleaning_parameters(Task.REGRESSION), "scaling")


def space_options(view: View) -> tuple[Parameter, ...]:
    table, predictors = view.study.table, view.study.setup.predictors
    categories = {column.name for column in table.columns if column.kind is Kind.CATEGORY}
    if categories.isdisjoint(predictors):
        return (SCALING,)
    help = N_("Counts each category as a 0/1 column. Leave it off where the categories are labels of the rows.")
    return SCALING, Parameter("categories", N_("Use categories"), help, "switch", mostly_categories(table, predictors))


def space_of(view: View, options: Settings) -> Space:
    setup = view.study.setup
    return Space(setup.predictors, options["scaling"], options.get("categories", False), setup.seed)


def column_of(study: Study, name: str) -> Column:
    """The table may hold a response's classes as numbers; here they are categories."""
    if name != study.setup.response or study.problem_or_none is None or not study.dataset.classes:
        return study.table.column(name)
    classes = np.full(len(study.table), np.nan)
    classes[study.dataset.table_rows] = study.dataset.y
    return Column(name, Kind.CATEGORY, classes, study.dataset.classes, unit=study.dataset.response.unit)


def label_column(study: Study) -> str | None:
    """The column that most likely names the rows' groups: the response, or else the last category of few levels."""
    labels = [c.name for c in study.table.columns if c.kind is Kind.CATEGORY and 1 < len(c.levels) <= MOST_SERIES]
    return study.setup.response or (labels[-1] if labels else None)


def component_axis(components: Components, index: int) -> Axis:
    return Axis(_("PC{number} ({share})").format(number=index + 1, share=f"{components.shares[index]:.1%}"))


def table_subtitle(view: View, options: Settings, *more: str) -> str:
    scaling = _("Scaling: {method}").format(method=SCALING.show(options["scaling"]))
    return " · ".join((view.study.table.name, *more, scaling))


def footnote(notices: Iterable[Message], *more: str) -> str:
    return sentences(*more, *map(str, notices))
