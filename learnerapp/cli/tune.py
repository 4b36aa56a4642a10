"""learnerapp tune"""

from typing import Any

import click

from learnerapp.cli.held_out import prediction_files, write_predictions
from learnerapp.cli.options import (
    assignments,
    cluster_options,
    model_options,
    session_options,
)
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.results import card_json, export_model, print_cards, print_study, study_json
from learnerapp.cli.sessions import open_session, set_thresholds
from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.search import Search, Strategy
from learnerapp.study.search_summary import cut_short_note, untuned_card
from learnerapp.study.study import Card, Study

_POINTS_SHOWN = 10


@click.command(help=_("Search the hyperparameters of a model."))
@session_options
@click.argument("more_axes", nargs=-1, metavar="")
@click.option("--model", required=True, metavar="ID", help=_("The preset to tune."))
@click.option(
    "--grid",
    multiple=True,
    metavar="NAME=V1,V2,... ...",
    help=_("Axes: lists, LOW:HIGH:POINTS with :lin or :log, or FIRST:STEP:LAST:step. By default the preset's own."),
)
@click.option(
    "--search", type=click.Choice([strategy.value for strategy in Strategy]), default="grid", show_default=True
)
@click.option("--metric", help=_("The metric to optimize; by default accuracy or rmse."))
@click.option("--iterations", type=int, default=30, show_default=True, help=_("Points of a random or Bayesian search."))
@click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help=_("Keep the best so far after this long."),
)
@click.option("--nested", is_flag=True, help=_("Correct the score by full nested cross-validation."))
@model_options
@cluster_options
def tune(model: str, grid: tuple[str, ...], more_axes: tuple[str, ...], **options: Any) -> None:
    axes = assignments(grid + more_axes)
    with open_session(options) as session:
        plan = {name: options[name] for name in ("search", "metric", "iterations", "time_limit", "nested")}
        files = prediction_files(session, options)
        number = session.tune(model, axes, **plan)
        set_thresholds(session, options)
        if session.study.has_test_rows:
            session.test()
        study = session.study
        card = study.card(number)
        assert card.search is not None
        if note := cut_short_note(card.search):
            click.echo(note, err=True)
        finished = (card.search.in_vain and untuned_card(study, card)) or card
        # Before the printing, which a closed pipe cuts short.
        write_predictions(session, [finished], files)
        if options["export"]:
            export_model(session, [finished], options["export"])
        if options["as_json"]:
            print_json(_as_json(study, card, card.search))
        else:
            print_study(study)
            _print_points(card.search)
            click.echo()
            print_cards(study, list(dict.fromkeys([card, finished])))


def _as_json(study: Study, card: Card, search: Search) -> dict[str, Any]:
    assert search.corrected is not None
    metric = search.plan.metric
    winner = {axis.parameter: card.recipe.settings[axis.parameter] for axis in search.plan.axes}
    return study_json(study) | {
        "metric": metric,
        "best": card_json(study, card) | {"parameters": winner, "settings": dict(card.recipe.settings)},
        "corrected": search.corrected.values,
        "interval": [search.corrected.low, search.corrected.high],
        "helped": not search.in_vain,
        "nested": search.nested_scores is not None,
        "complete": search.complete,
        "untuned": search.untuned and {metric: search.untuned.score},
        "candidates": [
            {
                "parameters": dict(trial.point),
                "status": "failed" if trial.error else "trained",
                "validation": {metric: trial.score},
                "notices": [str(trial.error)] if trial.error else [],
            }
            for trial in search.trials
        ],
    }


def _print_points(search: Search) -> None:
    metric = find_metric(search.base.task, search.plan.metric)
    parameters = [find_parameter(search.base.parameters, axis.parameter) for axis in search.plan.axes]
    best = sorted(search.trials, key=lambda trial: -metric.merit(trial.score))[:_POINTS_SHOWN]
    click.echo(_("The best {shown} of {count} points, uncorrected:").format(shown=len(best), count=len(search.trials)))
    print_table(
        [*(parameter.id for parameter in parameters), _(metric.name)],
        (
            [*(p.show(search.recipe(trial).settings[p.id]) for p in parameters), metric.show(trial.score)]
            for trial in best
        ),
        numeric=range(len(parameters) + 1),
    )
    if search.untuned:
        click.echo(_("Untuned: {score}").format(score=metric.show(search.untuned.score)))
    for trial in search.trials:
        if trial.error:
            click.echo(f"{dict(trial.point)}: {trial.error}", err=True)
