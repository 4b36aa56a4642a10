"""What the user has put in a report. Tables and figures are named, and made anew for each report."""

from dataclasses import dataclass, field

from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.study.figures import FigureSpec


@saved_as("report-item")
@dataclass(frozen=True)
class ReportItem:
    """One of a part, a figure and a copied table."""

    part: str = ""
    """The id of a ReportPart."""
    model: str = ""
    """The number of the card that the part is about; empty for the report's own."""
    options: Settings = field(default_factory=dict)
    """The part's, as they were set in the window."""
    is_standard: bool = False
    """It came with the default list, and so is shown only where its part is usual."""
    figure: FigureSpec | None = None
    cells: tuple[tuple[str, ...], ...] = ()
    """The rows of a table as it stood in the window, under their headings."""
    name: str = ""
    """Of the copied table."""
    caption: str = ""
    """Empty for the automatic one."""
