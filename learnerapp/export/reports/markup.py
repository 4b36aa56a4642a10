"""A document as HTML: for a browser, and for Qt to lay out on pages."""

import re
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from learnerapp.common.i18n import current_language
from learnerapp.export.reports.document import TEXT_WIDTH_MM, Figure, Report, writable
from learnerapp.plots.qt.figures import figure_svg

_BREAKABLE = re.compile(r"((?<![\w.])-?\d[\d.]*e[-+]\d+%?|(?<![\w.])-\d[\d.]*%?)")


def as_html(document: Report) -> bytes:
    """One file that needs no other."""

    def source(figure: Figure) -> str:
        svg = figure_svg(figure.chart, TEXT_WIDTH_MM, figure.height_mm)
        return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"

    return fill_template(document, source, paged=False).encode()


def fill_template(document: Report, source: Callable[[Figure], str], paged: bool) -> str:
    """`source` gives a figure's address."""
    template = (files("learnerapp.resources") / "templates" / "report.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["unbroken"] = _unbroken
    page = environment.from_string(template).render(
        title=document.title,
        blocks=[(type(block).__name__, block) for block in document.blocks],
        language=current_language().replace("_", "-"),
        source=source,
        paged=paged,
    )
    return writable(page)


def _unbroken(text: str) -> Markup:
    """Escaped, and with no line break after the signs of its numbers."""
    parts = _BREAKABLE.split(text)
    return Markup().join(
        Markup('<span class="number">{}</span>').format(part) if index % 2 else part for index, part in enumerate(parts)
    )
