"""The values that a model's automatic settings took."""

from learnerapp.common.i18n import _
from learnerapp.common.parameters import resolve
from learnerapp.learn.forecasts import fold_shape, reduced_shape
from learnerapp.learn.pipeline import Span
from learnerapp.study.study import Card, Study


def automatic_values(study: Study, card: Card) -> dict[str, Span]:
    """In its latest fit, or else in the folds of its validation."""
    recipe = card.recipe
    left = [p for p in recipe.preset.parameters if p.applies(recipe.settings) and recipe.settings[p.id] is None]
    if pipeline := card.final or card.fitted:
        found = pipeline.automatic_values(recipe.settings)
    elif card.result and left:
        # Results of format 1 hold none, but most follow from a fold's size.
        by_rule = resolve(left, recipe.settings, reduced_shape(fold_shape(study.problem), recipe))
        found = card.result.automatic or {id: (v, v) for id, v in by_rule.items() if isinstance(v, int | float)}
    else:
        found = {}
    return {p.id: found[p.id] for p in left if p.id in found}


def automatic_texts(study: Study, card: Card) -> dict[str, str]:
    texts = {}
    for id, span in automatic_values(study, card).items():
        low, high = (f"{end:.0f}" if end % 1 == 0 and end < 1e9 else f"{end:.4g}" for end in span)
        value = low if low == high else _("{low} to {high}").format(low=low, high=high)
        texts[id] = _("{value} (auto)").format(value=value)
    return texts
