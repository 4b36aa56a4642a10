"""learnerapp figure"""

from pathlib import Path
from typing import Any

import click

from learnerapp.api.figures import Figure
from learnerapp.api.inputs import one_of
from learnerapp.cli.options import FILE, OutputFile, accepting, assignments, saved_model_option
from learnerapp.cli.output import json_option, print_json
from learnerapp.cli.sessions import saved_session
from learnerapp.common.i18n import _
from learnerapp.plots.specs.editing import FONT, STYLE
from learnerapp.plots.specs.sizes import SUFFIXES
from learnerapp.study.sets import VALIDATION

_EDITS = ("title", "x_label", "y_label", "color_bar_label", "legend_title", "x_limits", "y_limits", FONT)


@click.command(help=_("Save a plot of a saved session as a figure, or several as its panels, and print the caption."))
@click.argument("session", type=FILE)
@click.argument("plots", metavar="PLOT...", nargs=-1, required=True)
@click.option("--output", required=True, type=OutputFile(*SUFFIXES), help=_("The file to write."))
@saved_model_option
@click.option(
    "--set", "rows", metavar="NAME", default=VALIDATION, help=_("The test set to plot. By default, validation.")
)
@click.option("--response", metavar="COL", help=_("Of several responses, the one to plot."))
@click.option("--option", "options", metavar="ID=VALUE", multiple=True, help=_("An option of the plot."))
@click.option("--edit", "edits", metavar="ID=VALUE", multiple=True, help=_("An edit, such as colors=grayscale."))
@click.option("--columns", type=int, default=2, help=_("How many panels stand side by side."))
@click.option("--width", metavar="single|1.5|double|MM", help=_("A journal's columns, or millimeters."))
@click.option("--height", type=float, metavar="MM", help=_("By default, the height that suits the plot."))
@click.option("--dpi", type=int, default=600, help=_("For PNG and TIFF. Journals ask for 300 to 1200."))
@json_option
@accepting("--seed", "--jobs")
def figure(session: Path, plots: tuple[str, ...], output: Path, as_json: bool, **given: Any) -> None:
    with saved_session(session, given["response"]) as part:
        options = assignments(given["options"])
        panels = [part.figure(plot, given["model"], given["rows"], **options) for plot in plots]
        chosen = _edited(panels[0] if len(panels) == 1 else part.combine(panels, given["columns"]), given["edits"])
        chosen.save(output, given["width"], given["height"], given["dpi"])
        caption = chosen.caption
    if as_json:
        print_json({"output": str(output), "caption": caption})
    else:
        click.echo(caption)


def _edited(chosen: Figure, texts: tuple[str, ...]) -> Figure:
    """Limits are written LOW:HIGH, and either may be left out."""
    known = [*_EDITS, *(each.id for each in STYLE)]
    edits: dict[str, Any] = {
        one_of("--edit", id, known): value.partition(":")[::2] if id.endswith("_limits") else value
        for id, value in assignments(texts).items()
    }
    return chosen.edit(**edits) if edits else chosen
