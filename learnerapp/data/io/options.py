"""What can be chosen about how a file is read, and what comes back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from learnerapp.common.i18n import N_
from learnerapp.common.messages import Message
from learnerapp.common.parameters import Choice
from learnerapp.data.conventions import Conventions
from learnerapp.data.doubts import Answers
from learnerapp.data.table import Kind, Table

NO_HEADER = 0
SPACES = " "
WIDE_SPACES = "  "


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


SEPARATORS = (
    Choice("\t", N_("Tab")),
    Choice(";", N_("Semicolon")),
    Choice(",", N_("Comma")),
    Choice("|", N_("Vertical bar")),
    Choice("，", N_("Full-width comma")),
    Choice(SPACES, N_("Spaces")),
    Choice(WIDE_SPACES, N_("Two or more spaces")),
)
DECIMALS = (Choice(".", N_("Point (1.5)")), Choice(",", N_("Comma (1,5)")))
DATE_ORDERS = (
    Choice(DateOrder.DAY_FIRST, N_("Day first (31/01/2024)")),
    Choice(DateOrder.MONTH_FIRST, N_("Month first (01/31/2024)")),
)
ENCODINGS = (
    Choice("utf_8", "UTF-8", literal=True),
    Choice("utf_16", "UTF-16", literal=True),
    Choice("gb18030", N_("Simplified Chinese (GBK)")),
    Choice("cp1252", N_("Western European (Windows-1252)")),
    Choice("big5hkscs", N_("Traditional Chinese (Big5)")),
    Choice("cp932", N_("Japanese (Shift JIS)")),
    Choice("cp949", N_("Korean (Windows-949)")),
    Choice("cp1250", N_("Central European (Windows-1250)")),
    Choice("cp1251", N_("Cyrillic (Windows-1251)")),
)


LAYOUT_OPTIONS = ("sheet", "header_row", "data_row", "separator", "drop_footer", "variable", "response_variable")


@dataclass(frozen=True)
class ReadOptions:
    """None means: guess. In a Reading it means that the option does not apply to the file."""

    sheet: str | None = None
    header_row: int | None = None
    """The row with the column names, counted from 1 as a spreadsheet does; or NO_HEADER."""
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    date_order: DateOrder | None = None
    data_row: int | None = None
    """The first row of data, counted like header_row. Ignored unless it is below the header."""
    drop_footer: bool = True
    """Leave out notes and totals below the table."""
    variable: str | None = None
    """Of a .mat file."""
    response_variable: str | None = None
    """Of a .mat file: joined to the table as its last column. Empty for none."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """By column name, the types that are not to be guessed."""
    answers: Answers = field(default_factory=dict)
    conventions: Conventions = field(default_factory=Conventions)
    """Those of the training table, for a file that a model is to read."""
    verbatim: bool = False
    """Keep every cell's spelling too."""

    def answered(self, answers: Answers) -> "ReadOptions":
        """An answer takes the place of the option of the same name, which would overrule it."""
        return replace(
            self,
            decimal=None if "decimal" in answers else self.decimal,
            date_order=None if "date-order" in answers else self.date_order,
            answers={**self.answers, **answers},
        )


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    options: ReadOptions
    """With every guess filled in. Guesses build on one another, so pass back only what the user has chosen."""
    sheets: tuple[str, ...] = ()
    preview: tuple[tuple[str, ...], ...] = ()
    """The file's first rows as they stand, from row 1, all of one length."""
    variables: tuple[str, ...] = ()
    """Those of a .mat file that can be read."""
    lookups: Mapping[str, Table] = field(default_factory=dict)
    """For a model, the other sheets that its joins look in."""

    def after(self, notices: Iterable[Message]) -> "Reading":
        """With notices about the file as a whole put before the table's own."""
        return replace(self, table=replace(self.table, notices=(*notices, *self.table.notices)))
