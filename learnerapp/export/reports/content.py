"""A report's blocks: the Methods, the Results as the user has listed them, and the points to check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from learnerapp.common.display_names import displayed, displaying
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.progress import Progress, no_progress
from learnerapp.export.reports.document import Block, Figure, Grid, Heading, Items, Paragraph, Point, Procedure, Report
from learnerapp.export.reports.items import contents, item_name, resolved, shown_places
from learnerapp.export.reports.methods.figures import figure_procedures
from learnerapp.export.reports.methods.references import cited_in
from learnerapp.export.reports.methods.section import methods
from learnerapp.export.reports.parts.checks import points_to_check
from learnerapp.export.reports.parts.plots import figure
from learnerapp.export.reports.parts.scores import overview
from learnerapp.export.reports.tables import copied_grid
from learnerapp.export.reports.tested import before_retraining, with_fit, with_tests
from learnerapp.export.reports.wording import fill, series
from learnerapp.learn.recipe import Recipe
from learnerapp.session.figures import paper_figure
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Study


def compose(study: Study, card: Card | None, others: Sequence[Study] = (), progress: Progress = no_progress) -> Report:
    """On a trained card, or on none. `others` are the studies of the other responses. It fits and tests as needed."""
    with displaying(study.presentation.names):
        final, others = card.final if card else None, [before_retraining(other) for other in others]
        if card:
            study, card = with_tests(study, card)
        named = {item.model for item in contents(study) if item.part}
        for own in study.trained:
            study = with_tests(study, own)[0] if own.number in named and own is not card else study
        study = before_retraining(study)
        card = card and replace(card, final=study.card(card.number).final)
        if card and _has_automatic(card.recipe):
            study, card = with_fit(study, card)
        results, points = list[Block](), list[str]()
        places = shown_places(study, card)
        for done, item in enumerate(contents(study)[place] for place in places):
            progress(done / len(places))
            try:
                if item.part and (found := resolved(study, card, item))[0].needs_fit:
                    study = with_fit(study, found[1])[0]
                    card = card and study.card(card.number)
                results += _captioned(_blocks(study, card, item, others), item.caption)
            except InputError as reason:
                points.append(_("“{name}” was left out. {cause}").format(name=item_name(study, item), cause=reason))
            if item.cells:
                points.append(_("“{name}” is as it was when it was added to the report.").format(name=item.name))
        procedures = [block for block in results if isinstance(block, Procedure)]
        points += (block.text for block in results if isinstance(block, Point))
        results = [block for block in results if not isinstance(block, Procedure | Point)]
        points += points_to_check(study, card)
        title = _title([study])
        # Only the Methods tell of a retraining.
        how = list(methods(study, card and replace(card, final=final), procedures))
        works = cited_in(" ".join(block.text for block in how if isinstance(block, Paragraph)))
        references: list[Block] = [Heading(_("References")), *(Paragraph(work, minor=True) for work in works)]
        blocks = (
            Heading(title, 1),
            *how,
            *((Heading(_("Results")), *results) if results else ()),
            *(references if works else ()),
            *((Heading(_("Points to check before submitting")), Items(points)) if points else ()),
        )
    return Report(title, blocks)


def compose_several(chosen: Sequence[tuple[Study, Card | None]], progress: Progress = no_progress) -> Report:
    """A table that compares the responses, and then the report on each that has something to report."""
    chosen = [with_tests(study, card) if card else (study, None) for study, card in chosen]
    studies = [study for study, _card in chosen]
    with displaying(studies[0].presentation.names):
        title = _title(studies)
        blocks: list[Block] = [Heading(title, 1), overview(chosen)]
    for done, (study, card) in enumerate(chosen):
        progress(done / len(chosen))
        if has_content(study, card):
            blocks += compose(study, card, studies).blocks
    return Report(title, blocks)


def has_content(study: Study, card: Card | None) -> bool:
    return bool(card or shown_places(study, card))


def _title(studies: Sequence[Study]) -> str:
    if studies[0].problem_or_none is None:
        return fill(_("Analysis of {table}"), table=studies[0].table.name)
    names = (displayed(study.dataset.response.name).name for study in studies)
    return fill(_("Predicting {response}"), response=series(names, 10))


def _has_automatic(recipe: Recipe) -> bool:
    return any(p.applies(recipe.settings) and recipe.settings[p.id] is None for p in recipe.preset.parameters)


def _blocks(study: Study, card: Card | None, item: ReportItem, others: Sequence[Study]) -> list[Block]:
    if item.figure:
        drawn = paper_figure(study, item.figure, card, others)
        return [figure(drawn.chart, drawn.caption), *figure_procedures(item.figure)]
    if item.cells:
        return [copied_grid(item.cells, item.name)]
    part, card = resolved(study, card, item)
    return part.blocks(study, card, item.options)


def _captioned(blocks: list[Block], caption: str) -> Iterator[Block]:
    """The user's caption takes the place of the first one, or of the words that stand for one."""
    for block in blocks:
        if caption and isinstance(block, Grid | Figure):
            block, caption = replace(block, caption=caption), ""
        elif caption and isinstance(block, Paragraph):
            block, caption = replace(block, text=caption), ""
        yield block
