"""A document as one web page that needs no other file."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from learnerapp.common.i18n import current_language
from learnerapp.export.reports.document import TEXT_WIDTH_MM, Figure, Report, writable
from learnerapp.export.reports.typesetting import HEI, LATIN, SONG, caption_label, spans
from learnerapp.plots.qt.figures import figure_svg


def as_html(document: Report) -> bytes:
    """Of a typeset report."""
    template = (files("learnerapp.resources") / "templates" / "report.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(template).render(
        title=document.title,
        blocks=[(type(block).__name__, block) for block in document.blocks],
        language=current_language().replace("_", "-"),
        body_fonts=", ".join((*LATIN, *SONG)),
        heading_fonts=", ".join((*LATIN, *HEI)),
        page_width=TEXT_WIDTH_MM,
        source=_source,
        spans=spans,
        caption_label=caption_label,
    )
    return writable(page).encode()


def _source(figure: Figure) -> str:
    svg = figure_svg(figure.chart, figure.width_mm, figure.height_mm)
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
