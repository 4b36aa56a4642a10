"""The named sets of rows that models are scored on: validation, the test share, and any number of test files."""

from dataclasses import dataclass

from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.types import IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.steps.replay import NewRows

VALIDATION, TEST_SHARE = "validation", "test"
"""The ids of the sets in the session's own table. A test file's id is its name."""
RESERVED_NAMES = (VALIDATION, TEST_SHARE, "training")


@saved_as("external-table")
@dataclass(frozen=True, eq=False)
class ExternalTable:
    """A test file, as one study holds it. All the studies of a session list the same ones."""

    name: str
    given: NewRows | None
    """What `dataset` is made from again after a change to the data. Format 1 did not keep it."""
    dataset: Dataset | None = None
    """None where it cannot test this study's models, as when it lacks the response."""
    notices: tuple[Message, ...] = ()
    in_final: bool = True
    """Whether retraining on all data learns from it too."""


@dataclass(frozen=True, eq=False)
class RowSet:
    id: str
    name: str
    """For a heading or a legend, already translated."""
    source: Dataset
    """What `rows`, and the rows of predictions for this set, point into."""
    rows: IntArray
    file: ExternalTable | None = None

    @property
    def file_name(self) -> str:
        """Empty for rows of the session's own table."""
        return self.file.name if self.file else ""
