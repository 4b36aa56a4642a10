"""learnerapp train"""

from dataclasses import replace
from typing import Any

import click

from learnerapp.cli.options import assignments, model_options, open_session, session_options
from learnerapp.cli.output import print_json
from learnerapp.cli.results import card_json, export_model, print_cards, print_study, study_json
from learnerapp.common.errors import FitError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import PRESETS, QUICK
from learnerapp.learn.preprocessing.options import preparation_parameters
from learnerapp.study.results_table import ranked
from learnerapp.study.verdicts import best_of_all, describe_best_of_all


@click.command(help=_("Train models side by side and compare their validation scores."))
@session_options
@click.option("--models", default=QUICK, show_default=True, metavar="quick|all|ID,ID", help=_("Presets or groups."))
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help=_("Change a hyperparameter."))
@model_options
def train(models: str, changes: tuple[str, ...], **options: Any) -> None:
    with open_session(options) as session:
        numbers = session.train(models, **_settings(session.study.task, changes)).index
        if session.study.has_test_rows:
            session.test()
        study = session.study
        asked = replace(study, cards=tuple(map(study.card, numbers)))
        best, corrected = asked.best(), best_of_all(asked)
        # Before the printing, which a closed pipe cuts short.
        if best and options["export"]:
            export_model(session, best, options["export"])
        if options["as_json"]:
            print_json(
                study_json(study)
                | {
                    "models": [card_json(study, card) for card in asked.cards],
                    "baseline": study.cards[0].scores,
                    "best": best and best.recipe.preset_id,
                    "corrected": corrected and corrected.values,
                }
            )
        else:
            print_study(study)
            print_cards(study, ranked(study))
            if corrected:
                click.echo(describe_best_of_all(study, corrected))
        if best is None:
            raise FitError("nothing-trained", "No model has been trained.")


def _settings(task: Task, changes: tuple[str, ...]) -> dict[str, str]:
    known = [
        *(p for preset in PRESETS if preset.task is task for p in preset.parameters),
        *preparation_parameters(task),
    ]
    return {find_parameter(known, name).id: value for name, value in assignments(changes).items()}
