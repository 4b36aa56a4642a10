"""Every preset, in the gallery's order."""

from functools import cache

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.learn.models import blends
from learnerapp.learn.models.base import Family, Preset
from learnerapp.learn.models.baseline import presets as baseline
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.discriminant import presets as discriminant
from learnerapp.learn.models.ensemble import extra_trees
from learnerapp.learn.models.ensemble import presets as ensemble
from learnerapp.learn.models.gaussian_process import presets as gaussian_process
from learnerapp.learn.models.gradient_boosting import presets as gradient_boosting
from learnerapp.learn.models.kernel_approximation import presets as kernel
from learnerapp.learn.models.kernel_ridge import presets as kernel_ridge
from learnerapp.learn.models.linear import elastic_net, lasso_logistic, ridge_logistic
from learnerapp.learn.models.linear import presets as linear
from learnerapp.learn.models.naive_bayes import presets as naive_bayes
from learnerapp.learn.models.neighbors import presets as neighbors
from learnerapp.learn.models.network import dropout_presets
from learnerapp.learn.models.network import presets as network
from learnerapp.learn.models.svm import presets as svm
from learnerapp.learn.models.tree import presets as tree

BASELINE = "baseline"
ALL, QUICK = "all", "quick"
USUAL = (QUICK, AUTO)
"""What a new session trains."""

_MODULES = (
    baseline,
    tree,
    discriminant,
    linear,
    naive_bayes,
    svm,
    neighbors,
    gaussian_process,
    kernel,
    ensemble,
    gradient_boosting,
    network,
    # Cards are numbered in this order, so a new model goes last. The gallery still shows it with its family.
    extra_trees,
    elastic_net,
    lasso_logistic,
    ridge_logistic,
    kernel_ridge,
    dropout_presets,
)
PRESETS: tuple[Preset, ...] = tuple(preset for module in _MODULES for preset in module.PRESETS)
"""Those that are fitted themselves; the blends are not among them."""
LISTED = (*PRESETS, *(preset for preset in blends.PRESETS if preset.id == AUTO))
"""Those that can be asked for by name."""


@cache
def presets(task: Task) -> tuple[Preset, ...]:
    return tuple(preset for preset in PRESETS if preset.task is task)


def families(task: Task) -> tuple[Family, ...]:
    return tuple(dict.fromkeys(preset.family for preset in presets(task)))


@cache
def find_preset(task: Task, id: str) -> Preset:
    for preset in (*PRESETS, *blends.PRESETS):
        if (preset.task, preset.id) == (task, id):
            return preset
    if any(preset.id == id for preset in PRESETS):
        if task is Task.CLASSIFICATION:
            raise InputError("wrong-task", "“{name}” is a regression model, and the response holds classes.", name=id)
        raise InputError("wrong-task", "“{name}” is a classifier, and the response holds quantities.", name=id)
    raise InputError("unknown-preset", "There is no model named “{name}”. “learnerapp models” lists them.", name=id)


def find_group(task: Task, id: str) -> tuple[Preset, ...]:
    """The presets that an id stands for: "all", "quick", "all-" and a family's id, or one preset's id."""
    if id == BLEND:
        raise InputError("blend-of-nothing", "A blend is made of trained models. Train some first, or use “auto”.")
    members = tuple(
        preset
        for preset in LISTED
        if preset.task is task and (id in (ALL, f"{ALL}-{preset.family.id}") or (id == QUICK and preset.quick))
    )
    return members or (find_preset(task, id),)
