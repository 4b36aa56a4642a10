"""What a report says of the chosen model."""

from collections.abc import Iterator
from dataclasses import replace

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import complete
from learnerapp.data.table import Kind
from learnerapp.export.definitions import made_columns
from learnerapp.export.equations import can_describe, describe_model
from learnerapp.export.reports.document import Block, Figure, Grid, Heading, Items, Listing, Paragraph
from learnerapp.export.reports.tables import fitting_the_page, part_note, ranker_rows, setting_rows, table_grid
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.refit import fit_without_test_rows
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import MAIN_PLOTS, find_chart
from learnerapp.plots.specs.kind import ChartKind
from learnerapp.plots.specs.search import search_chart
from learnerapp.study import scorecard
from learnerapp.study.automatic import automatic_texts
from learnerapp.study.latest_fit import latest_pipeline, latest_problem, which_fit
from learnerapp.study.search_summary import cut_short_note, headline
from learnerapp.study.study import Card, Study
from learnerapp.study.verdicts import judge

_MOST_ROWS, _MOST_RULES, _MOST_NAMES = 60, 30, 30
_LONGEST_EQUATION, _MOST_COEFFICIENTS = 4000, 150
_MANY_CLASSES = 8


def with_fit(study: Study, card: Card) -> Card:
    """Fitted, if its equation or its automatic settings need that."""
    recipe = card.recipe
    automatic = any(p.applies(recipe.settings) and recipe.settings[p.id] is None for p in recipe.preset.parameters)
    if card.final or card.fitted or not (automatic or can_describe(recipe)):
        return card
    return replace(card, fitted=fit_without_test_rows(study.problem, recipe))


def chosen_model(study: Study, card: Card) -> Iterator[Block]:
    assert card.result is not None
    yield Heading(_("Chosen model: {model}").format(model=card.title))
    yield Items([*(str(verdict.message) for verdict in judge(study, card)), *map(str, card.result.notices)])
    yield Heading(_("Settings"), 3)
    yield Grid(_settings(study, card), 2, headed=False)
    yield from _costs(study, card)
    yield Heading(_("Scores"), 3)
    yield _grid(scorecard.metric_grid(study, card, everything=True))
    yield Paragraph(scorecard.costs_text(card), minor=True)
    if classes := scorecard.class_grid(study, card):
        yield Heading(_("Each class against the rest, in validation"), 3)
        yield _grid(classes[: _MOST_ROWS + 1])
        yield from part_note(_MOST_ROWS, len(classes) - 1)
    for each in (each for each in study.sets if card.evaluation(each.id)):
        tested = _("Plots: {set}").format(set=each.name) if study.test_files else _("Test plots")
        yield Heading(tested if each.id in card.tests else _("Validation plots"), 3)
        yield from (_plot(kind, View(study, card, each.id)) for kind in map(find_chart, MAIN_PLOTS[study.task]))
    yield from _search(card)
    if can_describe(card.recipe):
        yield from _description(study, card)


def _grid(cells: scorecard.Grid) -> Grid:
    return Grid([[cell.text for cell in row] for row in cells])


def _settings(study: Study, card: Card) -> list[tuple[str, str]]:
    recipe = card.recipe
    rows = setting_rows(recipe.parameters, recipe.settings, automatic_texts(study, card))
    if recipe.settings["select"] != OFF:
        rows += ranker_rows(study, recipe.settings["select"], recipe.ranker_settings, len(study.problem.split.rows))
    if recipe.predictors is not None:
        name = _("Fixed predictors: {count}").format(count=len(recipe.predictors))
        rows.append((name, listing(recipe.predictors, _MOST_NAMES)))
    if (threshold := study.decision(card).threshold) is not None:
        rows.append((_("Decision threshold"), f"{threshold:.6g}"))
    return rows


def _costs(study: Study, card: Card) -> Iterator[Block]:
    costs, classes = card.recipe.costs, study.dataset.classes
    if costs is not None:
        rows = [
            (truth, guess, f"{costs[i, j]:.6g}")
            for i, truth in enumerate(classes)
            for j, guess in enumerate(classes)
            if costs[i, j] != (i != j)
        ]
        yield Grid([(_("True class"), _("Predicted class"), _("Cost")), *rows[:_MOST_ROWS]], 2)
        yield from part_note(_MOST_ROWS, len(rows))
        yield Paragraph(_("Otherwise a mistake costs 1, and a right answer 0."), minor=True)


def _plot(kind: ChartKind, view: View) -> Block:
    try:
        chart = kind.drawing.build(replace(view, options=complete(kind.drawing.options(view), {})))
    except InputError as reason:
        return Paragraph(f"{_(kind.name)}: {reason}", minor=True)
    crowded = kind.id == "confusion" and len(view.study.dataset.classes) > _MANY_CLASSES
    return Figure(chart, 170) if crowded else Figure(chart)


def _search(card: Card) -> Iterator[Block]:
    if card.search and card.search.best is not None:
        yield Heading(_("Hyperparameter search"), 3)
        tried = (_("Points tried"), str(len(card.search.trials)))
        yield Grid([tried, *((cell.text, figure) for cell, figure in headline(card.search))], 2, headed=False)
        if note := cut_short_note(card.search):
            yield Paragraph(note)
        yield Figure(search_chart(card, {}))


def _description(study: Study, card: Card) -> Iterator[Block]:
    try:
        found = describe_model(
            latest_problem(study, card),
            card.recipe,
            latest_pipeline(card),
            study.decision(card),
            made=made_columns(study.steps),
        )
    except InputError as reason:
        yield Paragraph(str(reason), minor=True)
        return
    yield Heading(_("Rules") if found.rules else _("Equation"), 3)
    if found.coefficients is None:
        yield _plot(find_chart("tree"), View(study, card))
        rules, _gap, components = found.rules.partition("\n\n")
        yield Items(rules.splitlines()[:_MOST_RULES])
        yield from part_note(_MOST_RULES, len(rules.splitlines()))
        yield from _equation(components)
    else:
        yield Paragraph(str(which_fit(study, card)))
        yield from _equation(found.text)
        if len(found.coefficients) <= _MOST_COEFFICIENTS:
            texts = sum(column.kind is not Kind.NUMBER for column in found.coefficients.columns)
            yield from fitting_the_page(table_grid(found.coefficients, "", text_columns=texts))
        else:
            text = _("The {count} coefficients are too many to print. Save them from the Equation or rules tab.")
            yield Paragraph(text.format(count=len(found.coefficients)), minor=True)
    yield from (Paragraph(str(notice), minor=True) for notice in found.notices)


def _equation(text: str) -> Iterator[Block]:
    """Whole or not at all, since part of an equation would mislead."""
    if len(text) > _LONGEST_EQUATION:
        yield Paragraph(_("The equation is too long to print. Copy it from the Equation or rules tab."), minor=True)
    elif text:
        yield Listing(text)
