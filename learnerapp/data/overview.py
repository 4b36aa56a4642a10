"""A table's columns as a table of their own: one row for each, with its type and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.data.building import text_column
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method
from learnerapp.data.summary import ColumnSummary
from learnerapp.data.table import Column, Kind, Table, without_noise
from learnerapp.data.types.kinds import KIND_LABELS


def overview(summaries: Sequence[ColumnSummary], roles: Mapping[str, str], with_averages: bool = False) -> Table:
    def numbers(name: str, values: Sequence[float]) -> Column:
        return Column(name, Kind.NUMBER, np.array(values, dtype=np.float64))

    def average(name: str, field: str) -> Column:
        return numbers(name, [getattr(s, field) if s.kind is Kind.NUMBER else np.nan for s in summaries])

    mean, sd = average(_("Mean"), "mean"), average(_("SD"), "sd")
    averages = replace(mean, values=without_noise(mean.values, sd.values)), average(_("Median"), "median"), sd
    return Table(
        _("Columns"),
        (
            text_column(_("Column"), [s.name for s in summaries]),
            text_column(_("Role"), [roles[s.name] for s in summaries]),
            text_column(_("Type"), [_(KIND_LABELS[s.kind]) for s in summaries]),
            numbers(_("Gaps"), [s.gaps for s in summaries]),
            numbers(_("Distinct"), [s.distinct for s in summaries]),
            *(averages if with_averages else ()),
            text_column(_("Range"), [s.range_text for s in summaries]),
        ),
    )


def role_labels(table: Table, setup: Setup) -> dict[str, str]:
    roles = dict.fromkeys(table.names, _("Not used")) | dict.fromkeys(setup.predictors, _("Predictor"))
    if setup.scheme.method is Method.GROUPED or setup.group_column not in ("", *setup.predictors):
        roles[setup.group_column] = _("Groups")
    return roles | dict.fromkeys(setup.targets, _("Response"))
