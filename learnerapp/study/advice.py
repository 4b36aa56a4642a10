"""Which model to finish, where a blend is among the candidates."""

from learnerapp.common.messages import Message, message
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.study.members import member_ahead, simple_alternative
from learnerapp.study.metric_choice import named
from learnerapp.study.standing import standing
from learnerapp.study.study import Card, Study


def finishing_advice(study: Study, card: Card) -> Message | None:
    """For a trained blend, and for a best model that the window passes over for Auto, which is told the same."""
    best, favorite = study.best(), study.favorite()
    if best is None or favorite is None or favorite.recipe.preset_id == BASELINE:
        return None
    blend = favorite if card.number == best.number else card
    if not blend.recipe.is_blend:
        return None
    simple, yardstick = simple_alternative(study, blend), named(standing(study).yardstick)
    if blend.number != favorite.number:
        if simple != favorite.title:
            return message(
                "finish-other", "Make {model} the final model, rather than this blend.", model=favorite.title
            )
        return message(
            "simple-is-as-good",
            "{model} does as well in {metric}, and is easier to explain and to publish. Make it the final model.",
            model=simple,
            metric=yardstick,
        )
    if member := member_ahead(study, blend):
        return message(
            "member-is-ahead",
            "{member} alone scores {alone} in {metric}, which beats {blend} by more than noise. Train it by itself, "
            "and make it the final model.",
            member=member.name,
            alone=study.metric.show(study.metric.compute(member.alone)),
            metric=named(study.metric),
            blend=blend.title,
        )
    advice = safer_choice(study) or message("finish-blend", "Make {model} the final model.", model=blend.title)
    if simple is None:
        return advice
    return message(
        "finish-blend-or-simple",
        "{advice} {model} does as well in {metric} here, but take it instead only if you need a model that is easy "
        "to explain.",
        advice=advice,
        model=simple,
        metric=yardstick,
    )


def safer_choice(study: Study) -> Message | None:
    best, favorite = study.best(), study.favorite()
    if best is None or favorite is None or favorite is best:
        return None
    return message(
        "auto-is-safer",
        "Make {auto} the final model: {best} leads by less than a standard error, and on new rows the blend usually "
        "does better.",
        best=best.title,
        auto=favorite.title,
    )
