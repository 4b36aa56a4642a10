"""Every check, in the order in which they run. Each sees the table as the repairs before it left it."""

from learnerapp.data.checks.base import Check
from learnerapp.data.checks.blanks import blank_responses, compositions, labels_written_once
from learnerapp.data.checks.codes import missing_codes
from learnerapp.data.checks.detection import not_detected
from learnerapp.data.checks.identifiers import identifiers
from learnerapp.data.checks.labels import letter_case, unknown_classes
from learnerapp.data.checks.outliers import wild_values
from learnerapp.data.checks.quantities import quantities, stray_words
from learnerapp.data.checks.related_rows import related_rows
from learnerapp.data.checks.totals import totals
from learnerapp.data.checks.transposed import samples_in_columns

OF_LAYOUT: tuple[Check, ...] = (samples_in_columns, totals, labels_written_once)
"""They look at each table as it was read, or as the user transposed it."""

OF_CELLS: tuple[Check, ...] = (quantities, stray_words, missing_codes, not_detected, compositions, letter_case)
"""Their repairs come before the user's steps, except any first ones that stack tables, exclude rows or set types."""

OF_ROLES: tuple[Check, ...] = (unknown_classes, blank_responses, identifiers, wild_values)
"""They look at the table after all steps, knowing its responses and predictors. Their repairs come last."""

OF_SPLITS: tuple[Check, ...] = (related_rows,)
"""They look at the finished table, and add no steps."""
