"""learnerapp train"""

from dataclasses import replace
from typing import Any

import click
import pandas as pd

from learnerapp.api.training import blend_cards
from learnerapp.cli.held_out import prediction_files, write_predictions
from learnerapp.cli.options import (
    assignments,
    cluster_options,
    model_options,
    session_options,
)
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.pairs import check_presets, pair_json, print_pair, two_presets
from learnerapp.cli.results import card_json, export_model, print_cards, print_members, print_study, study_json
from learnerapp.cli.sessions import open_session, set_thresholds
from learnerapp.common.errors import FitError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.models.catalogue import BASELINE, LISTED, USUAL
from learnerapp.learn.preprocessing.options import preparation_parameters
from learnerapp.study.responses import compare_responses
from learnerapp.study.results_table import ranked
from learnerapp.study.study import Study
from learnerapp.study.verdicts import best_of_all, describe_best_of_all


@click.command(help=_("Train models side by side and compare their validation scores."))
@session_options
@click.option(
    "--models", default=",".join(USUAL), show_default=True, metavar="quick|auto|all|ID,ID", help=_("Presets or groups.")
)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help=_("Change a hyperparameter."))
@click.option(
    "--metric",
    multiple=True,
    metavar="ID",
    help=_("The metric that says which model is best; by default accuracy or rmse."),
)
@click.option(
    "--compare", metavar="ID,ID", callback=two_presets, help=_("Test the differences between two of the models.")
)
@click.option("--blend", is_flag=True, help=_("Also train a blend of all these models."))
@model_options
@cluster_options
def train(models: str, changes: tuple[str, ...], **options: Any) -> None:
    with open_session(options, several=True) as session:
        files = prediction_files(session, options)
        check_presets([live.study.task for live in session.lives], options["compare"])
        trained = session.train(models, **_settings([live.study.task for live in session.lives], changes))
        if len(session.lives) == 1:
            trained = pd.concat([trained], keys=session.responses)
        numbers = [[number for owner, number in trained.index if owner == name] for name in session.responses]
        for live, mine in zip(session.lives, numbers, strict=True) if options["blend"] else ():
            picked = [card for card in live.study.trained if card.number in mine and card.recipe.preset_id != BASELINE]
            mine.append(blend_cards(session, live, picked))
        set_thresholds(session, options)
        if any(live.study.has_test_rows for live in session.lives):
            session.test()
        studies = [live.study for live in session.lives]
        asked = [replace(study, cards=tuple(map(study.card, own))) for study, own in zip(studies, numbers, strict=True)]
        bests = [study.best() for study in asked]
        # Before the printing, which a closed pipe cuts short.
        if any(bests):
            write_predictions(session, bests, files)
        if options["export"] and all(bests):
            export_model(session, [card for card in bests if card], options["export"])
        if options["as_json"]:
            described = [
                _as_json(study, own) | pair_json(own, options["compare"])
                for study, own in zip(studies, asked, strict=True)
            ]
            several = {"responses": dict(zip(session.responses, described, strict=True)), "notices": session.notices}
            print_json(several if len(studies) > 1 else described[0])
        else:
            _print(studies, asked)
            for own in asked:
                print_pair(own, options["compare"])
        if not all(bests):
            raise FitError("nothing-trained", "No model has been trained.")


def _as_json(study: Study, asked: Study) -> dict[str, Any]:
    best, corrected = asked.best(), best_of_all(asked)
    return study_json(study) | {
        "models": [card_json(study, card) for card in asked.cards],
        "metric": study.metric.id,
        "baseline": study.cards[0].scores,
        "best": best and best.recipe.preset_id,
        "corrected": corrected and corrected.values,
    }


def _print(studies: list[Study], asked: list[Study]) -> None:
    for study, own in zip(studies, asked, strict=True):
        print_study(study)
        print_cards(study, ranked(study))
        for card in own.trained:
            print_members(study, card)
        if best := own.best():
            click.echo(_("Best by {metric}: {model}").format(metric=_(study.metric.name), model=best.title))
        if corrected := best_of_all(own):
            click.echo(describe_best_of_all(study, corrected))
        click.echo(nl=len(studies) > 1)
    if len(studies) > 1:
        table = compare_responses([(study, own.best()) for study, own in zip(studies, asked, strict=True)])
        rows = ([column.text(row) for column in table.columns] for row in range(len(table)))
        print_table(list(table.names), rows, numeric=(1, *range(3, len(table.columns))))


def _settings(tasks: list[Task], changes: tuple[str, ...]) -> dict[str, str]:
    known = [
        *(p for preset in LISTED if preset.task in tasks for p in preset.parameters),
        *(p for task in tasks for p in preparation_parameters(task)),
    ]
    return {find_parameter(known, name).id: value for name, value in assignments(changes).items()}
