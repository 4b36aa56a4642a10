"""The commands for the list of models."""

from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.gui import conditions as needs
from learnerapp.gui.commands.base import Command, showing

if TYPE_CHECKING:
    from learnerapp.gui import model_actions
    from learnerapp.gui.dialogs import blend, cluster, names, tune
else:
    model_actions = Lazy("learnerapp.gui.model_actions")
    blend = Lazy("learnerapp.gui.dialogs.blend")
    cluster = Lazy("learnerapp.gui.dialogs.cluster")
    names = Lazy("learnerapp.gui.dialogs.names")
    tune = Lazy("learnerapp.gui.dialogs.tune")

MODEL_COMMANDS = (
    Command(
        "add-quick",
        N_("Quick"),
        N_("Add the models that train in moments."),
        "mdi6.lightning-bolt-outline",
        model_actions.add_quick_models,
    ),
    Command(
        "add-all",
        N_("All"),
        N_("Add every model for this task."),
        "mdi6.select-all",
        model_actions.add_all_models,
    ),
    Command(
        "train-all",
        N_("Train All"),
        N_("Train every draft."),
        "mdi6.play",
        model_actions.train_all,
        needs.drafts,
        "F5",
        color="good",
    ),
    Command(
        "train",
        N_("Train Selected"),
        N_("Train the selected model only."),
        "mdi6.play-outline",
        model_actions.train_selected,
        needs.selected_draft,
        "Ctrl+F5",
        color="good",
    ),
    Command(
        "stop",
        N_("Stop"),
        N_("Stop the running work. Finished models are kept."),
        "mdi6.stop",
        model_actions.stop,
        needs.work,
        "Shift+F5",
        color="error",
    ),
    Command(
        "cluster",
        N_("Computer Cluster…"),
        N_("Train on other computers, through Dask."),
        "mdi6.server-network",
        cluster.edit_cluster,
        needs.nothing,
    ),
    Command(
        "tune",
        N_("Search"),
        N_("Tune the selected model by grid, random or Bayesian search."),
        "mdi6.tune-variant",
        tune.tune_selected,
        needs.selected,
        "Ctrl+T",
    ),
    Command(
        "star",
        N_("Star"),
        N_("Mark the selected model, or take the mark away."),
        "mdi6.star-outline",
        model_actions.star,
        needs.selected,
        "Ctrl+B",
    ),
    Command(
        "rename-model",
        N_("Rename Model"),
        N_("Give the selected model a name of your own."),
        "mdi6.form-textbox",
        showing(names.ModelNameDialog),
        needs.selected,
        "F2",
        in_list_only=True,
    ),
    Command(
        "blend",
        N_("Blend"),
        N_("Combine trained models into one, which is usually more accurate than any of them."),
        "mdi6.set-merge",
        blend.blend_models,
        needs.any_trained,
    ),
    Command(
        "duplicate",
        N_("Duplicate"),
        N_("Copy the selected model as a draft."),
        "mdi6.content-duplicate",
        model_actions.duplicate,
        needs.selected,
        "Ctrl+D",
    ),
    Command(
        "delete",
        N_("Delete"),
        N_("Delete the selected model. This can be undone."),
        "mdi6.delete-outline",
        model_actions.delete,
        needs.selected,
        "Del",
        in_list_only=True,
    ),
    Command(
        "undo",
        N_("Undo"),
        N_("Take back the last change to the data, the options or the models."),
        "mdi6.undo",
        model_actions.undo,
        needs.past,
        "Ctrl+Z",
    ),
    Command("redo", N_("Redo"), N_("Make the change again."), "mdi6.redo", model_actions.redo, needs.future, "Ctrl+Y"),
)
