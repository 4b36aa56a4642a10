"""What the author should know before submitting. All of a report's advice is here, so that it can be cut in one go."""

from collections.abc import Iterator

from learnerapp.common.i18n import _
from learnerapp.export.reports.methods.steps import STATED_NOTICES
from learnerapp.learn.forecasts import fold_cost, fold_shape
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.study.study import Card, Study
from learnerapp.study.verdicts import judge

_MOST_NOTICES = 60


def points_to_check(study: Study, card: Card | None) -> Iterator[str]:
    if card and card.result:
        yield from (str(verdict.message) for verdict in judge(study, card) if verdict.tone == "warning")
        approximation = fold_cost(fold_shape(study.problem), card.recipe).note
        yield from map(str, filter(None, (*card.result.notices, approximation)))
    yield from (
        _("{model} failed, and is not among the models compared. {cause}").format(model=each.title, cause=each.error)
        for each in study.cards
        if each.error
    )
    recipes = () if card is None else card.recipe.mixture.recipes if card.recipe.mixture else (card.recipe,)
    corrected = any(recipe.settings["spectra"] != OFF for recipe in recipes)
    stated = {*STATED_NOTICES, *(["predictor-gaps"] if card else []), *(["spectrum"] if corrected else [])}
    notices = [notice for notice in study.notices if notice.id not in stated]
    yield from map(str, notices[:_MOST_NOTICES])
    if len(notices) > _MOST_NOTICES:
        yield _("The first {shown} of {total} are shown. The app has them all.").format(
            shown=_MOST_NOTICES, total=len(notices)
        )
