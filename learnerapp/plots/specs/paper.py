"""A chart as a journal wants it: the picture alone, and a caption that says what it shows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings, still_valid
from learnerapp.data.splits.schemes import describe_scheme
from learnerapp.plots.specs.editing import STYLE, as_edited, edited, with_names
from learnerapp.plots.specs.marks import Axis, Chart, Mark, Marker, Points, legend_marks
from learnerapp.plots.specs.sources import sentences
from learnerapp.study.figures import FigureSpec
from learnerapp.study.study import Study

_MOST_PANELS = 12


@dataclass(frozen=True, eq=False)
class PaperFigure:
    chart: Chart
    caption: str
    """Without a figure's number."""
    title: str
    """A few words, for lists and the names of files."""
    notes: str = ""
    """The end of the caption, which explains the marks."""


def for_paper(study: Study, chart: Chart, spec: FigureSpec) -> PaperFigure:
    """`chart` is as its plot built it."""
    style = still_valid(STYLE, study.presentation.edits_of(spec))
    shown = as_edited(study, chart, spec)
    plain = _without_numbers(study, shown)
    shown = with_names(replace(shown, marks=tuple(_still(study, mark) for mark in shown.marks)), plain, plain)
    title, notes = plain(shown.title or chart.title), plain(shown.footnote)
    parts = [plain(part) for part in shown.subtitle.split(" · ") if part not in ("", study.table.name)]
    validation = describe_scheme(study.setup.scheme, study.setup.groups)
    about = _("; ").join(validation if part == _("Validation data") else part for part in parts)
    lead = _("{title} ({about})").format(title=title, about=about) if about else title
    shown = replace(
        shown,
        title=title if style["show_title"] else "",
        subtitle=" · ".join(parts) if style["show_notes"] else "",
        footnote=notes if style["show_notes"] else "",
        advice="",
    )
    return PaperFigure(shown, sentences(_sentence(lead), notes), title, notes)


def check_panels(count: int) -> None:
    if count > _MOST_PANELS:
        raise InputError("too-many-panels", "A figure can have at most {most} panels.", most=_MOST_PANELS)


def combined(panels: Sequence[PaperFigure], columns: int, edits: Settings) -> PaperFigure:
    """One font and size hold for all panels, and so do the colors and grid lines where `edits` name them."""
    whole = edited(Chart("", Axis(hidden=True), Axis(hidden=True), ()), edits)
    shared: dict[str, Any] = {"font": whole.style.font, "size": whole.style.size}
    shared |= {"palette": whole.style.palette} if "colors" in edits else {}
    shared |= {"grid": whole.style.grid} if "grid" in edits else {}
    charts = tuple(replace(panel.chart, style=replace(panel.chart.style, **shared)) for panel in panels)
    captions = (
        _("({letter}) {caption}").format(letter=letter, caption=panel.caption)
        for letter, panel in zip(ascii_lowercase, panels, strict=False)
    )
    return PaperFigure(
        replace(whole, title="", panels=charts, columns=max(1, min(columns, len(charts)))),
        sentences(_sentence(whole.title), *captions),
        whole.title or _("; ").join(dict.fromkeys(panel.title for panel in panels)),
    )


def _sentence(text: str) -> str:
    return text if not text or text[-1] in ".。?？!！" else _("{sentence}.").format(sentence=text)


def _still(study: Study, mark: Mark) -> Mark:
    """Nothing on paper can be dragged or pointed at."""
    if isinstance(mark, Marker):
        return Points(np.array(mark.at[:1]), np.array(mark.at[1:]), mark.name, mark.color)
    if isinstance(mark, Points) and mark.keys and mark.captions == mark.keys:
        titles = {card.number: card.title for card in study.cards}
        return replace(mark, captions=tuple(titles.get(caption, caption) for caption in mark.captions))
    return mark


def _without_numbers(study: Study, chart: Chart) -> Callable[[str], str]:
    """Turns models' titles into their names. Namesakes in one chart are told apart as (1), (2) and so on."""
    texts = [chart.title, chart.subtitle, chart.footnote, *chart.x.categories, *chart.y.categories]
    texts += [mark.name for mark in legend_marks(chart)]
    texts += [text for mark in chart.marks if isinstance(mark, Points) and mark.captions for text in mark.labels]
    titles = sorted((re.escape(card.title) for card in study.cards), key=len, reverse=True)
    pattern = re.compile(rf"(?<![0-9.])(?:{'|'.join(titles) or '(?!)'})")
    found = set(pattern.findall("\n".join(texts)))
    cards = [card for card in study.cards if card.title in found]
    counts, seen, names = Counter(card.name for card in cards), Counter[str](), {}
    for card in cards:
        seen[card.name] += 1
        names[card.title] = f"{card.name} ({seen[card.name]})" if counts[card.name] > 1 else card.name
    return lambda text: pattern.sub(lambda title: names.get(title[0], title[0]), text)
