"""The values that a model's automatic settings took."""

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import resolve
from learnerapp.learn.forecasts import fold_shape, reduced_shape
from learnerapp.learn.pipeline import Span
from learnerapp.study.study import Card, Study


def automatic_values(study: Study, card: Card) -> dict[str, Span]:
    """In its latest fit, or else in the folds of its validation. A predictor's own value has the key "id:name"."""
    recipe = card.recipe
    left = [p for p in recipe.preset.parameters if p.applies(recipe.settings) and recipe.settings[p.id] is None]
    if pipeline := card.final or card.fitted:
        found = pipeline.automatic_values(recipe.settings)
    elif card.result and (left or card.result.automatic):
        # Results of format 1 hold none, but most follow from a fold's size.
        by_rule = resolve(left, recipe.settings, reduced_shape(fold_shape(study.problem), recipe))
        found = card.result.automatic or {id: (v, v) for id, v in by_rule.items() if isinstance(v, int | float)}
    else:
        found = {}
    values, names = {p.id: found[p.id] for p in left if p.id in found}, study.dataset.names
    own = {f":{index}": name for index, name in enumerate(names)} | {
        f":{-n}": f"PC{n}" for n in range(1, len(names) + 1)
    }
    for key, span in found.items():
        id, mark, source = key.partition(":")
        if name := own.get(mark + source):
            values[f"{id}:{name}"] = span
    return values


def automatic_texts(study: Study, card: Card) -> dict[str, str]:
    return {id: _("{value} (auto)").format(value=_text(span)) for id, span in automatic_values(study, card).items()}


def length_scale_notes(study: Study, card: Card, most: int) -> list[str]:
    """A sentence for a model that has a length scale for each predictor; none for others."""
    own = [(span, key.partition(":")[2]) for key, span in automatic_values(study, card).items() if ":" in key]
    text = _(
        "Each prepared predictor had its own length scale, found by maximum likelihood. From the shortest, on which "
        "predictions depend most: {scales}."
    )
    return [text.format(scales=listing((f"{name} ({_text(span)})" for span, name in sorted(own)), most))] if own else []


def _text(span: Span) -> str:
    low, high = (f"{end:.0f}" if end % 1 == 0 and end < 1e9 else f"{end:.4g}" for end in span)
    return low if low == high else _("{low} to {high}").format(low=low, high=high)
