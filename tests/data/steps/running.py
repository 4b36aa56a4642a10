from types import SimpleNamespace

from learnerapp.api.inputs import as_steps
from learnerapp.data.steps.base import run_steps


def tidied(table, entries, origin=None):
    """The steps alone, with no repairs."""
    table, steps = run_steps(table, as_steps(entries, origin))
    return SimpleNamespace(table=table, steps=steps)
