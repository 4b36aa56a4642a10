"""What the window can be told to do. Each command says what it is waiting for while it cannot run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.gui import conditions as needs
from learnerapp.gui import documents
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import PanelKind
from learnerapp.gui.panels.catalogue import PANELS

if TYPE_CHECKING:
    from learnerapp.gui import model_actions, outputs
    from learnerapp.gui.dialogs import (
        about,
        blend,
        cluster,
        features,
        manual,
        names,
        options,
        report,
        roles,
        sets,
        tune,
        validation,
    )
    from learnerapp.gui.panels import predict
    from learnerapp.gui.steps import actions
else:
    about = Lazy("learnerapp.gui.dialogs.about")
    blend = Lazy("learnerapp.gui.dialogs.blend")
    cluster = Lazy("learnerapp.gui.dialogs.cluster")
    features = Lazy("learnerapp.gui.dialogs.features")
    manual = Lazy("learnerapp.gui.dialogs.manual")
    names = Lazy("learnerapp.gui.dialogs.names")
    options = Lazy("learnerapp.gui.dialogs.options")
    report = Lazy("learnerapp.gui.dialogs.report")
    roles = Lazy("learnerapp.gui.dialogs.roles")
    sets = Lazy("learnerapp.gui.dialogs.sets")
    actions = Lazy("learnerapp.gui.steps.actions")
    tune = Lazy("learnerapp.gui.dialogs.tune")
    validation = Lazy("learnerapp.gui.dialogs.validation")
    model_actions = Lazy("learnerapp.gui.model_actions")
    outputs = Lazy("learnerapp.gui.outputs")
    predict = Lazy("learnerapp.gui.panels.predict")


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    help: str
    icon: str
    run: Callable[[Context], object]
    waiting_for: needs.Condition = needs.response
    shortcut: str = ""
    tasks: tuple[Task, ...] = BOTH_TASKS
    color: str = "accent"
    in_list_only: bool = False
    """Its key works only while the model list has the focus."""


def _opening(panel: PanelKind) -> Command:
    waiting_for = needs.response if panel.needs_response else needs.session
    run = partial(Context.open_panel, id=panel.id)
    return Command(f"show-{panel.id}", panel.name, panel.help, panel.icon, run, waiting_for, tasks=panel.tasks)


_DATA = (
    Command(
        "new",
        N_("New Session"),
        N_("Start from a table: CSV, Excel, text or MAT."),
        "mdi6.table-plus",
        documents.choose_table,
        needs.nothing,
        "Ctrl+N",
    ),
    Command(
        "open",
        N_("Open"),
        N_("Open a saved session, a saved model or a table."),
        "mdi6.folder-open-outline",
        documents.choose_file,
        needs.nothing,
        "Ctrl+O",
    ),
    Command(
        "paste",
        N_("Paste"),
        N_("Start from cells copied in a spreadsheet."),
        "mdi6.content-paste",
        documents.paste_table,
        needs.nothing,
        "Ctrl+V",
    ),
    Command(
        "save",
        N_("Save"),
        N_("Save the data, models and results as one session file."),
        "mdi6.content-save-outline",
        documents.save,
        needs.session,
        "Ctrl+S",
    ),
    Command(
        "save-as",
        N_("Save As…"),
        N_("Save the session under another name."),
        "mdi6.content-save-edit-outline",
        documents.save_as,
        needs.session,
        "Ctrl+Shift+S",
    ),
)

_TABLE = (
    *(
        Command(f"step-{id}", title, help, icon, partial(Context.open_panel, id="data", argument=id), needs.session)
        for id, title, icon, help in HEADINGS.values()
    ),
    Command(
        "display-names",
        N_("Display Names"),
        N_("The names and units that plots, tables and reports show for the columns."),
        "mdi6.label-outline",
        names.ask_display_names,
        needs.session,
    ),
    Command(
        "roles",
        N_("Response and Predictors"),
        N_("Choose what to predict, one column or several, and from which columns."),
        "mdi6.target",
        roles.edit_roles,
        needs.session,
    ),
    Command(
        "load-steps",
        N_("Load Steps"),
        N_("Use the steps of a file in place of the present ones."),
        "mdi6.tray-arrow-up",
        actions.load_steps,
        needs.session,
    ),
    Command(
        "save-steps",
        N_("Save Steps"),
        N_("Save the steps, to use them on another table or with --steps."),
        "mdi6.tray-arrow-down",
        actions.save_steps,
        needs.own_steps,
    ),
    Command(
        "save-clean",
        N_("Save Clean Table…"),
        N_("The table in standard form: one header row, plain numbers, empty gaps."),
        "mdi6.table-arrow-right",
        actions.save_clean_table,
        needs.settled,
    ),
)

_OPTIONS = (
    Command(
        "features",
        N_("Features"),
        N_("Choose the predictors by hand, or keep the highest-ranked ones."),
        "mdi6.filter-variant",
        features.edit_features,
    ),
    Command(
        "preparation",
        N_("Prepare"),
        N_("How gaps are filled, and how numbers and spectra are transformed, scaled or binned."),
        "mdi6.broom",
        options.edit_preparation,
    ),
    Command(
        "pca",
        N_("PCA"),
        N_("Replace correlated predictors with their principal components."),
        "mdi6.axis-arrow",
        options.edit_pca,
    ),
    Command(
        "costs",
        N_("Costs"),
        N_("Make some mistakes cost more than others."),
        "mdi6.scale-unbalanced",
        options.edit_costs,
        tasks=(Task.CLASSIFICATION,),
    ),
    Command(
        "validation",
        N_("Validation"),
        N_("Change the validation scheme, the test share or the seed. The model list is kept."),
        "mdi6.view-week-outline",
        validation.edit_validation,
    ),
)

_MODELS = (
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
        names.ask_model_name,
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

_FINISHING = (
    Command(
        "test-file",
        N_("Test File"),
        N_("Add another table as a test set. There can be several, and trained models stay trained."),
        "mdi6.table-arrow-left",
        sets.choose_test_file,
    ),
    Command(
        "test-share",
        N_("Test Share"),
        N_("Set a share of this table's rows aside for testing."),
        "mdi6.table-split-cell",
        validation.edit_test_share,
    ),
    Command(
        "test-sets",
        N_("Test Sets"),
        N_("Rename or remove test files, and choose which of them the final model learns from."),
        "mdi6.table-multiple",
        sets.edit_test_sets,
        needs.test_sets,
    ),
    Command(
        "test",
        N_("Test Selected"),
        N_("Fit the selected model on the training rows and score it on every test set."),
        "mdi6.check",
        model_actions.run_selected_test,
        needs.selected_untested,
        color="good",
    ),
    Command(
        "test-all",
        N_("Test All"),
        N_("Test every trained model."),
        "mdi6.check-all",
        model_actions.run_all_tests,
        needs.any_untested,
        color="good",
    ),
    Command(
        "retrain",
        N_("Retrain on All"),
        N_("Fit the selected model on all rows, test rows included. Under Test Sets, a test file can be kept out."),
        "mdi6.database-check-outline",
        model_actions.retrain,
        needs.selected_not_final,
        "Ctrl+R",
    ),
    Command(
        "predict",
        N_("New Data"),
        N_("Predict a new table, or one typed row, with the selected model."),
        "mdi6.table-arrow-right",
        predict.predict_new_data,
        needs.selected_trained,
        "Ctrl+P",
    ),
    Command(
        "export-model",
        N_("Model"),
        N_("Save the selected model, retrained on all rows: for Learner, as a MATLAB function, or as ONNX."),
        "mdi6.cube-send",
        outputs.export_model,
        needs.selected_trained,
        "Ctrl+E",
    ),
    Command(
        "report",
        N_("Report"),
        N_("Save the Methods, tables and figures for a paper, as Word, PDF or HTML."),
        "mdi6.file-document-outline",
        report.export_report,
        needs.reportable,
    ),
    Command(
        "script",
        N_("Script"),
        N_("Save a Python script that reproduces the selected model."),
        "mdi6.language-python",
        outputs.export_script,
        needs.selected_trained,
    ),
)

_HELP = (
    Command(
        "manual",
        N_("Manual"),
        N_("Open the manual. It needs no network."),
        "mdi6.help-circle-outline",
        manual.show_manual,
        needs.nothing,
        "F1",
    ),
    Command(
        "about",
        N_("About Learner"),
        N_("The version and the licenses."),
        "mdi6.information-outline",
        about.show_about,
        needs.nothing,
    ),
    Command(
        "quit",
        N_("Quit"),
        N_("Close the window."),
        "mdi6.exit-to-app",
        lambda context: context.window.close(),
        needs.nothing,
        "Ctrl+Q",
    ),
)

COMMANDS = {
    command.id: command
    for command in (*_DATA, *_TABLE, *_OPTIONS, *_MODELS, *_FINISHING, *_HELP, *map(_opening, PANELS.values()))
}
