"""What is to be learned from a table, and how it is to be judged."""

from dataclasses import dataclass, field

from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.split import Scheme, Split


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


@saved_as("Problem")
@dataclass(frozen=True, eq=False)
class Problem:
    """A setup applied to a table. Each worker is sent it once."""

    dataset: Dataset
    split: Split
    seed: int
    notices: tuple[Message, ...] = ()
