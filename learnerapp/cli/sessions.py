"""The session that a command's options describe, or name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from learnerapp.api.inputs import require_one_response
from learnerapp.api.session import Session
from learnerapp.cli.options import assignments, column_names, read
from learnerapp.cli.output import showing_progress
from learnerapp.common.errors import InputError
from learnerapp.common.files import free_name
from learnerapp.common.i18n import _
from learnerapp.session import cards
from learnerapp.session.session import LiveSession
from learnerapp.storage.session_file import ChangedElsewhere, SessionFile


@contextmanager
def open_session(options: dict[str, Any], several: bool = False) -> Iterator[Session]:
    """The session that session_options and model_options describe. What has been trained is saved however it ends."""
    file = options["save"] and SessionFile.at(options["save"])
    source = read(options)
    with Session(
        source,
        options["response"] or None,
        task=options["task"],
        predictors=column_names(source.names, options["predictors"]) or None,
        exclude=column_names(source.names, options["exclude"]),
        validation=options["validation"],
        folds=options["folds"],
        test=options["test"],
        positive=options.get("positive"),
        metric=options.get("metric"),
        beta=options.get("beta", 2.0),
        seed=options["seed"],
        jobs=options["jobs"],
        cluster=options.get("cluster"),
        tls=[options.get(name) for name in ("tls_ca_file", "tls_cert", "tls_key")],
        lookups=assignments(options["lookup"]),
    ) as session:
        if not several:
            require_one_response(session.lives[0].study.setup)
        for name, path in options["external"]:
            session.add_test_set(path, name, retrain=False, lookups=assignments(options["lookup"]))
        cards.set_options_of_each(session.lives, _preparation(options))
        if options.get("threshold") is not None and not two_classes(session):
            raise InputError("threshold-needs-two-classes", "A decision threshold needs exactly two classes.")
        finished = False
        try:
            with showing_progress(session.lives[0].runner):
                yield session
            finished = True
        finally:
            # Ctrl+C and a closed pipe keep the work; a typing error must not replace an earlier session with nothing.
            if file and (finished or any(live.study.trained or live.study.rankings for live in session.lives)):
                _save(session, file)


def two_classes(session: Session) -> list[LiveSession]:
    return [live for live in session.lives if len(live.study.dataset.classes) == 2]


def set_thresholds(session: Session, options: dict[str, Any]) -> None:
    """Of the trained models, as --threshold asks."""
    for live in two_classes(session) if options["threshold"] is not None else ():
        cards.set_thresholds(live, options["threshold"])
        live.wait()


def _save(session: Session, file: SessionFile) -> None:
    studies = [live.study for live in session.lives]
    try:
        file.save(studies)
    except ChangedElsewhere:
        other = free_name(file.path)
        SessionFile.at(other).save(studies)
        text = _("Another window or program changed {name} meanwhile, so the session was saved to {path}")
        click.echo(text.format(name=file.path.name, path=other), err=True)


def _preparation(options: dict[str, Any]) -> dict[str, str]:
    settings = assignments(options.get("option", ()))
    if options.get("select"):
        method, colon, count = options["select"].partition(":")
        if not colon:
            raise InputError("bad-select", "Give a method and a number of predictors to keep, such as mrmr:10.")
        settings |= {"select": method, "top": count}
    return settings


@contextmanager
def saved_session(path: Path, response: str | None) -> Iterator[Session]:
    with Session.open(path, jobs=1) as whole:
        yield whole[response] if response else whole
