"""The commands that test, retrain, predict and export."""

from functools import partial
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.gui import conditions as needs
from learnerapp.gui.commands.base import Command, showing
from learnerapp.gui.context import Context

if TYPE_CHECKING:
    from learnerapp.gui import model_actions, model_export, reporting
    from learnerapp.gui.dialogs import sets, validation
else:
    model_actions = Lazy("learnerapp.gui.model_actions")
    model_export = Lazy("learnerapp.gui.model_export")
    reporting = Lazy("learnerapp.gui.reporting")
    sets = Lazy("learnerapp.gui.dialogs.sets")
    validation = Lazy("learnerapp.gui.dialogs.validation")

FINISHING_COMMANDS = (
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
        showing(sets.TestSetsDialog),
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
        partial(Context.open_panel, id="predict", argument="ask"),
        needs.selected_trained,
        "Ctrl+P",
    ),
    Command(
        "export-model",
        N_("Model"),
        N_("Save the selected model, retrained on all rows: for Learner, as a MATLAB function, or as ONNX."),
        "mdi6.cube-send",
        model_export.export_model,
        needs.selected_trained,
        "Ctrl+E",
    ),
    Command(
        "report",
        N_("Report"),
        N_("Save the Methods, tables and figures for a paper, as Word, PDF or HTML."),
        "mdi6.file-document-outline",
        reporting.export_report,
        needs.reportable,
    ),
    Command(
        "script",
        N_("Script"),
        N_("Save a Python script that reproduces the selected model."),
        "mdi6.language-python",
        model_export.export_script,
        needs.selected_trained,
    ),
)
