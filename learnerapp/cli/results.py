"""Trained models, as `train` and `tune` report them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import announce
from learnerapp.api.session import Session
from learnerapp.api.training import retrain_cards
from learnerapp.cli.output import print_table
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.splits.schemes import describe_scheme
from learnerapp.export.model_formats import write_model
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.study.advice import finishing_advice
from learnerapp.study.automatic import automatic_values
from learnerapp.study.final import describe_final_rows
from learnerapp.study.intervals import score_intervals
from learnerapp.study.members import gain_of_blending, member_grid, member_records
from learnerapp.study.results_table import STATUS_LABELS, column_intervals, measures
from learnerapp.study.study import Card, Study
from learnerapp.study.verdicts import score_warnings


def remarks(study: Study, card: Card) -> list[str]:
    """Why a model failed, or what to bear in mind of its score."""
    if card.result is None:
        return [str(card.error)] if card.error else []
    return [
        str(notice) for notice in (*card.result.notices, *(caution.message for caution in score_warnings(study, card)))
    ]


def study_json(study: Study) -> dict[str, Any]:
    dataset = study.dataset
    described = {
        "task": study.task.value,
        "response": dataset.response.name,
        "predictors": dataset.names,
        "rows": len(dataset),
        "notices": [str(notice) for notice in study.notices],
    }
    return described | (
        {"classes": dataset.classes, "positive": dataset.classes[study.positive]} if dataset.classes else {}
    )


def card_json(study: Study, card: Card) -> dict[str, Any]:
    result, tests = card.result, {each.id: test.values for each, test in study.tests_of(card)}
    limits = {each.id: score_intervals(study, card, metrics(study.task), test) for each, test in study.tests_of(card)}
    return {
        "number": card.number,
        "preset": card.recipe.preset_id,
        "status": card.status.value,
        "seconds": result.seconds if result else 0.0,
        "parameters": {p.id: card.recipe.settings[p.id] for p in card.recipe.preset.parameters},
        "automatic": automatic_values(study, card),
        "validation": result.validation.values if result else {},
        "intervals": score_intervals(study, card, metrics(study.task), result.validation) if result else {},
        "spread": result.validation.spread if result else {},
        "training": result.training.values if result else {},
        **({"test": next(iter(tests.values())), "tests": tests} if tests else {}),
        **({"test_intervals": limits} if limits else {}),
        **({"threshold": study.decision(card).threshold} if card.threshold is not None else {}),
        **({"members": members} if (members := member_records(study, card)) else {}),
        "notices": remarks(study, card),
    }


def print_study(study: Study) -> None:
    dataset = study.dataset
    click.echo(
        _("Response: {response}; rows: {rows}; predictors: {predictors}; validation: {scheme}").format(
            response=dataset.response.name,
            rows=len(dataset),
            predictors=len(dataset.predictors),
            scheme=describe_scheme(study.setup.scheme, study.setup.groups),
        )
    )
    if len(dataset.classes) == 2:
        click.echo(_("Positive class: {name}").format(name=dataset.classes[study.positive]))


def print_cards(study: Study, cards: Sequence[Card]) -> None:
    columns = [measure for measure in measures(study) if measure.default]
    limits = column_intervals(cards, [measure for measure in columns if measure.metric is study.metric])
    print_table(
        ["#", _("Model"), _("Status"), *(measure.label for measure in columns)],
        (
            [
                c.number,
                c.name,
                _(STATUS_LABELS[c.status]),
                *(measure.text(c, limits.get((c.number, measure.id))) for measure in columns),
            ]
            for c in cards
        ),
        numeric=range(3, 3 + len(columns)),
    )
    for card in cards:
        threshold = study.decision(card).threshold
        if threshold is not None and card.result:
            click.echo(_("Threshold of {model}: {value}").format(model=card.title, value=f"{threshold:.4g}"))
        for remark in remarks(study, card):
            click.echo(f"{card.title}: {remark}", err=True)


def print_members(study: Study, card: Card) -> None:
    if grid := member_grid(study, card):
        headings, *rows = ([cell.text for cell in row] for row in grid)
        print_table([card.title, *headings[1:]], rows, numeric=(1, 2))
        for text in filter(None, (gain_of_blending(study, card), finishing_advice(study, card))):
            click.echo(str(text))


def export_model(session: Session, cards: Sequence[Card], path: Path) -> None:
    """A card for each of the session's responses."""
    model = retrain_cards(session, cards)
    notices = write_model(model.record, path)
    titles = listing((card.title for card in cards), 20)
    click.echo(_("Saved {model}, retrained on all rows, to {path}").format(model=titles, path=path), err=True)
    announce(dict.fromkeys(describe_final_rows(live.study) for live in session.lives if live.study.test_files))
    announce(notices)
