"""learnerapp rank"""

import math
from typing import Any

import click

from learnerapp.cli.options import assignments, select_option, session_options
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.results import study_json
from learnerapp.cli.sessions import open_session
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import complete
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, RANKERS, find_ranker
from learnerapp.learn.ranking.figures import RankingFigure, ranking_figures


@click.command(help=_("Rank the predictors by how much they tell about the response."))
@session_options
@click.option("--method", type=click.Choice([ranker.id for ranker in RANKERS]), show_default=DEFAULT_METHOD)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help=_("Change an option of the method."))
@select_option
def rank(method: str | None, changes: tuple[str, ...], **options: Any) -> None:
    with open_session(options) as session:
        chosen = session.study.defaults.settings
        selecting = chosen["select"] != OFF
        method = method or (chosen["select"] if selecting else DEFAULT_METHOD)
        if selecting and method != chosen["select"]:
            raise InputError("two-methods", "--method and --select must name the same method.")
        settings = complete(find_ranker(session.study.task, method).parameters, assignments(changes))
        if selecting:
            session.set_options(ranker=settings)
        scores = session.rank(method, **settings)
        kept = scores.iloc[: chosen["top"]] if selecting else scores
        study, ranking = session.study, session.study.rankings[-1]
        figures = ranking_figures(study.dataset, ranking)
        listed = list(zip(scores.index, ranking.order.tolist(), strict=True))
        if options["as_json"]:
            result = study_json(study)
            result["notices"] += map(str, ranking.notices)
            features = [{"name": name} | {f.id: float(f.values[index]) for f in figures} for name, index in listed]
            print_json(result | {"method": method, "features": features, "selected": kept.index.tolist()})
        else:
            rows = (
                [str(place), name, *(_shown(figure, index) for figure in figures)]
                for place, (name, index) in enumerate(listed[: len(kept)], 1)
            )
            headings = [_("Rank"), _("Predictor"), *(figure.name for figure in figures)]
            print_table(headings, rows, numeric=(0, *range(2, len(headings))))


def _shown(figure: RankingFigure, index: int) -> str:
    value = figure.values[index]
    return "" if math.isnan(value) else format(value, {"score": ".4f", "p": ".4g"}.get(figure.id, ".7g"))
