"""--held-out and --test-predictions, of `train` and `tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import announce, one_of
from learnerapp.api.session import Session
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.export.tables import write_table
from learnerapp.study.held_out import held_out_notes, held_out_table, require_held_out
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card


def prediction_files(session: Session, options: dict[str, Any]) -> dict[Path, str]:
    """For each file to write, the id of its set. Call it before training, so that a mistake costs no time."""
    wanted = []
    if options["held_out"]:
        require_held_out(session.lives[0].study)
        wanted.append((options["held_out"], VALIDATION))
    for name, path in options["test_predictions"]:
        sets = session.test_sets
        if not sets:
            session.lives[0].study.require_test_rows()
        wanted.append((path, sets[0] if len(sets) == 1 and not name else one_of("--test-predictions SET", name, sets)))
    if len({path.resolve() for path, _id in wanted}) < len(wanted):
        raise InputError("same-output", "Give each set's predictions a file of their own.")
    return dict(wanted)


def write_predictions(session: Session, cards: Sequence[Card | None], files: dict[Path, str]) -> None:
    """A card for each of the session's responses."""
    chosen = [(live.study, card) for live, card in zip(session.lives, cards, strict=True)]
    for path, set_id in files.items():
        write_table(held_out_table(chosen, set_id)[0], path)
        click.echo(_("Saved {path}").format(path=path), err=True)
        announce(dict.fromkeys(note for study, card in chosen if card for note in held_out_notes(study, card, set_id)))
