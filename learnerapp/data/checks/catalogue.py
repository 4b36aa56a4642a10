"""Every check, in the order in which they run. Each sees the table as the repairs before it left it."""

from learnerapp.data.checks.base import Check
from learnerapp.data.checks.identifiers import identifiers
from learnerapp.data.checks.labels import letter_case
from learnerapp.data.checks.related_rows import related_rows

OF_TABLES: tuple[Check, ...] = (letter_case,)
"""They look at each table as it was read. Their repairs come before the user's steps."""

OF_ROLES: tuple[Check, ...] = (identifiers,)
"""They look at the table after all steps, knowing its responses and predictors. Their repairs come last."""

OF_SPLITS: tuple[Check, ...] = (related_rows,)
"""They look at the finished table, and add no steps."""
