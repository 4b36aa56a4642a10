"""`train --compare`: two of the trained presets, on every set of rows."""

from dataclasses import asdict
from typing import Any

import click

from learnerapp.cli.output import print_table
from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import find_preset
from learnerapp.study.pairs import compare_cards, pair_grid, pair_notes
from learnerapp.study.study import Card, Study


def two_presets(context: click.Context, option: click.Parameter, text: str | None) -> list[str]:
    ids = [id.strip() for id in (text or "").split(",") if id.strip()]
    if text is not None and len(ids) != 2:
        raise InputError("bad-compare", "Name two models to compare, as in logistic-regression,bagged-trees.")
    return ids


def check_presets(tasks: list[Task], presets: list[str]) -> None:
    """Before the training, so that a typing error does not cost it."""
    if presets and not any(_are_for(task, presets) for task in tasks):
        for id in presets:
            find_preset(tasks[0], id)


def _are_for(task: Task, presets: list[str]) -> bool:
    """Several responses may differ in their task."""
    try:
        return bool([find_preset(task, id) for id in presets])
    except InputError:
        return False


def pair_json(study: Study, presets: list[str]) -> dict[str, Any]:
    if not _are_for(study.task, presets):
        return {}
    first, second = _cards(study, presets)
    found = {each.id: compare_cards(study, first, second, each.id) for each in study.sets}
    return {"comparison": {id: {m.id: asdict(one) for m, one in own.items()} for id, own in found.items()}}


def print_pair(study: Study, presets: list[str]) -> None:
    for each in study.sets if _are_for(study.task, presets) else ():
        first, second = _cards(study, presets)
        found = compare_cards(study, first, second, each.id)
        headings, *rows = ([cell.text for cell in row] for row in pair_grid(study, first, second, found))
        click.echo(f"\n{study.dataset.response.name} · {each.name}")
        print_table(headings, rows, numeric=range(1, len(headings) - 1))
        click.echo("\n".join(pair_notes(study, first, second, each.id, found)))


def _cards(study: Study, presets: list[str]) -> list[Card]:
    trained = {card.recipe.preset_id: card for card in study.trained}
    ids = [find_preset(study.task, id).id for id in presets]
    if missing := [id for id in ids if id not in trained]:
        raise InputError("compare-untrained", "{model} was not trained. Add it to --models.", model=missing[0])
    return [trained[id] for id in ids]
