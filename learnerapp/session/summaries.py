"""The figures of a table's columns, for the window."""

from collections.abc import Sequence

from learnerapp.data.summary import ColumnSummary, summarize
from learnerapp.data.table import Table
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency


def summaries(activity: Activity, table: Table) -> Sequence[ColumnSummary]:
    """From a worker: thousands of small sums in a thread would keep the window waiting for the GIL."""
    return activity.call(Job(Call(summarize, table), Urgency.NOW, shares_data=True))
