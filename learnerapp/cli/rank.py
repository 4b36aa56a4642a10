"""learnerapp rank"""

from typing import Any

import click

from learnerapp.cli.options import assignments, open_session, select_option, session_options
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.results import study_json
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import complete
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, RANKERS, find_ranker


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
        if options["as_json"]:
            result = study_json(session.study)
            result["notices"] += map(str, session.study.rankings[-1].notices)
            features = [{"name": name, "score": score} for name, score in scores.items()]
            print_json(result | {"method": method, "features": features, "selected": kept.index.tolist()})
        else:
            rows = ([str(place), name, f"{score:.4f}"] for place, (name, score) in enumerate(kept.items(), 1))
            print_table([_("Rank"), _("Predictor"), _("Score")], rows, numeric=(0, 2))
