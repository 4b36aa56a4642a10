"""What is to be learned from a table, and how it is to be judged."""

from dataclasses import dataclass, field, replace

from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.split import Method, RowGroups, Scheme, Split


@saved_as("Setup")
@dataclass(frozen=True)
class Setup:
    """The choices of the New Session dialog."""

    response: str | None
    """None where the table is only explored."""
    task: Task
    predictors: tuple[str, ...]
    scheme: Scheme = field(default_factory=Scheme)
    test_share: float = 0.0
    seed: int = 0
    responses: tuple[tuple[str, Task], ...] = ()
    """Where the session has several: all of them, this one included. They share one split."""
    groups: RowGroups | None = None

    @property
    def group_column(self) -> str:
        if self.scheme.method is Method.GROUPED:
            return self.scheme.column
        return self.groups.column if self.groups else ""

    @property
    def targets(self) -> dict[str, Task]:
        return dict(self.responses) or ({} if self.response is None else {self.response: self.task})

    def each(self) -> list["Setup"]:
        """A setup for each response."""
        return [replace(self, response=name, task=task) for name, task in self.responses] or [self]


@saved_as("Problem")
@dataclass(frozen=True, eq=False)
class Problem:
    """A setup applied to a table. Each worker is sent it once."""

    dataset: Dataset
    split: Split
    seed: int
    notices: tuple[Message, ...] = ()
