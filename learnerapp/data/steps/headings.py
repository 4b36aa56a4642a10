"""What each kind of step is called. Apart from the steps, so that the toolstrip can be built without NumPy."""

from typing import NamedTuple

from learnerapp.common.i18n import N_


class Heading(NamedTuple):
    id: str
    title: str
    icon: str
    help: str


_HEADINGS = (
    Heading(
        "formula",
        N_("Formula"),
        "mdi6.function-variant",
        N_("Add a column that is worked out from others, or replace one."),
    ),
    Heading(
        "blanks",
        N_("Fill Blanks"),
        "mdi6.numeric-0-box-outline",
        N_("Say what a blank cell stands for, such as 0 or “no”."),
    ),
    Heading("fill_down", N_("Fill Down"), "mdi6.arrow-collapse-down", N_("Repeat the value above in each blank cell.")),
    Heading(
        "recode",
        N_("Recode"),
        "mdi6.find-replace",
        N_("Merge or rename labels, or turn a code such as -999 into a gap."),
    ),
    Heading(
        "numbers",
        N_("Read as Numbers"),
        "mdi6.ruler",
        N_("Read cells such as 12 kg, 3.2±0.1 or 1:05:30 as numbers in one unit. Related units are converted."),
    ),
    Heading(
        "not_detected",
        N_("Not Detected"),
        "mdi6.less-than",
        N_("Give cells such as <LOD and BDL half of their column's smallest value."),
    ),
    Heading(
        "rename",
        N_("Rename"),
        "mdi6.rename-outline",
        N_("Give columns new names, or the units that plots and reports show."),
    ),
    Heading(
        "retype",
        N_("Change Type"),
        "mdi6.format-list-bulleted-type",
        N_("Treat columns as numbers, as categories or as dates."),
    ),
    Heading("drop", N_("Delete Columns"), "mdi6.table-column-remove", N_("Take columns out of the table.")),
    Heading(
        "filter", N_("Filter Rows"), "mdi6.filter-outline", N_("Keep only the rows for which a condition is true.")
    ),
    Heading(
        "exclude",
        N_("Exclude Rows"),
        "mdi6.table-row-remove",
        N_("Leave out certain rows. The other rows keep their numbers."),
    ),
    Heading(
        "join",
        N_("Join"),
        "mdi6.table-merge-cells",
        N_("Add the columns of another sheet or file, by looking up each row's key there."),
    ),
    Heading(
        "append",
        N_("Append"),
        "mdi6.table-row-plus-after",
        N_("Add the rows of another sheet or file below, matching the columns by name."),
    ),
    Heading(
        "aggregate",
        N_("Aggregate"),
        "mdi6.sigma",
        N_("Make one row for each group, with counts, sums or means of its rows."),
    ),
    Heading(
        "pivot",
        N_("Pivot"),
        "mdi6.table-pivot",
        N_("Turn a long table into a wide one: a column for each label of one column."),
    ),
    Heading(
        "transpose",
        N_("Transpose"),
        "mdi6.rotate-right-variant",
        N_("Swap rows and columns, for a table that has a sample in each column."),
    ),
)
HEADINGS = {heading.id: heading for heading in _HEADINGS}
