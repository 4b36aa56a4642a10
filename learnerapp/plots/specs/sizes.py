"""The sizes that figures are saved at."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.plots.specs.marks import Boxes, Chart, Ruler, SideText

SIZES_MM = (30.0, 1000.0)
RESOLUTIONS = (50, 2400)
SUFFIXES = (".png", ".tif", ".tiff", ".svg", ".pdf")
_MOST_IN_A_COLUMN = 8
COLUMNS_MM = {"single": 85.0, "1.5": 130.0, "double": 170.0}
"""Journals' usual widths."""

SIZE = (
    Parameter(
        "column",
        N_("Width"),
        N_("The width in the journal. The type keeps its size in points."),
        "choice",
        "single",
        choices=(
            Choice("single", N_("Single column (85 mm)")),
            Choice("1.5", N_("1.5 columns (130 mm)")),
            Choice("double", N_("Double column (170 mm)")),
            Choice("other", N_("Another width")),
        ),
    ),
    Parameter(
        "width",
        N_("Width (mm)"),
        N_("The width on paper."),
        "number",
        90.0,
        *SIZES_MM,
        only_when=("column", ("other",)),
    ),
    Parameter(
        "height",
        N_("Height (mm)"),
        N_("Auto suits the plot, its legend and the number of its categories."),
        "number",
        None,
        *SIZES_MM,
        automatic=lambda shape: None,
    ),
    Parameter(
        "dpi",
        N_("Resolution (dpi)"),
        N_("For PNG and TIFF. Journals ask for 300 to 1200."),
        "integer",
        600,
        *RESOLUTIONS,
    ),
)


def is_wide(chart: Chart) -> bool:
    """Whether it starts two columns wide: panels side by side, many categories across, or much text among the marks."""
    crowded = len(chart.x.categories) > _MOST_IN_A_COLUMN
    return chart.columns > 1 or crowded or any(isinstance(mark, Boxes | Ruler | SideText) for mark in chart.marks)


def figure_size(settings: Settings) -> tuple[float, float | None, int]:
    """The width, height and resolution, from values of SIZE."""
    return COLUMNS_MM.get(settings["column"]) or settings["width"], settings["height"], settings["dpi"]
