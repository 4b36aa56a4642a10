"""Where a plot applies, so that a gallery offers it only there. The toolstrip imports this, so it stays light."""

from typing import TYPE_CHECKING

from learnerapp.common.tasks import Task

if TYPE_CHECKING:
    from learnerapp.learn.recipe import Recipe
    from learnerapp.study.study import Study


def anywhere(study: "Study") -> bool:
    return True


def any_model(recipe: "Recipe") -> bool:
    return True


def has_spectrum(study: "Study") -> bool:
    from learnerapp.learn.preprocessing.base import OFF
    from learnerapp.learn.preprocessing.options import plain_spectra

    return study.defaults.settings["spectra"] != OFF or bool(plain_spectra(study.dataset))


def has_no_spectrum(study: "Study") -> bool:
    return not has_spectrum(study)


def suits_nomogram(study: "Study") -> bool:
    return len(study.dataset.classes) <= 2 and not has_spectrum(study)


def is_linear(recipe: "Recipe") -> bool:
    from learnerapp.learn.models.linear.presets import FAMILY

    straight = "linear" in (recipe.settings.get(id) for id in ("kernel", "boundary"))
    return (recipe.preset.family == FAMILY or straight) and not recipe.blended


def has_effects(recipe: "Recipe") -> bool:
    """Its coefficients are changes in the response or in log odds, and not in a score without units."""
    return is_linear(recipe) and (recipe.task is Task.REGRESSION or recipe.probabilities)


def is_tree(recipe: "Recipe") -> bool:
    from learnerapp.learn.models.tree.presets import FAMILY

    return recipe.preset.family == FAMILY and not recipe.blended


def is_pls(recipe: "Recipe") -> bool:
    return recipe.preset_id == "pls" and not recipe.blended
