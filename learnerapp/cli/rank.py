"""learnerapp rank"""

from typing import Any

import click

from learnerapp.cli.options import assignments, open_session, session_options
from learnerapp.cli.output import print_json, print_table
from learnerapp.cli.results import study_json
from learnerapp.common.i18n import _
from learnerapp.common.parameters import complete
from learnerapp.ranking.catalogue import RANKERS, find_ranker


@click.command(help=_("Rank the predictors by how much they tell about the response."))
@session_options
@click.option("--method", type=click.Choice([ranker.id for ranker in RANKERS]), default="mrmr", show_default=True)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help=_("Change an option of the method."))
def rank(method: str, changes: tuple[str, ...], **options: Any) -> None:
    with open_session(options) as session:
        settings = complete(find_ranker(session.study.task, method).parameters, assignments(changes))
        scores = session.rank(method, **settings)
        if options["as_json"]:
            result = study_json(session.study)
            result["notices"] += map(str, session.study.rankings[-1].notices)
            features = [{"name": name, "score": score} for name, score in scores.items()]
            print_json(result | {"method": method, "features": features})
        else:
            rows = ([str(place), name, f"{score:.4f}"] for place, (name, score) in enumerate(scores.items(), 1))
            print_table([_("Rank"), _("Predictor"), _("Score")], rows, numeric=(0, 2))
