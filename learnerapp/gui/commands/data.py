"""The commands for the table, and for the options by which models prepare it."""

from functools import partial
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.common.tasks import Task
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.gui import conditions as needs
from learnerapp.gui.commands.base import Command, showing
from learnerapp.gui.context import Context

if TYPE_CHECKING:
    from learnerapp.gui.dialogs import costs, features, names, options, roles, validation
    from learnerapp.gui.steps import actions
else:
    costs = Lazy("learnerapp.gui.dialogs.costs")
    features = Lazy("learnerapp.gui.dialogs.features")
    names = Lazy("learnerapp.gui.dialogs.names")
    options = Lazy("learnerapp.gui.dialogs.options")
    roles = Lazy("learnerapp.gui.dialogs.roles")
    validation = Lazy("learnerapp.gui.dialogs.validation")
    actions = Lazy("learnerapp.gui.steps.actions")

DATA_COMMANDS = (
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
    Command(
        "features",
        N_("Features"),
        N_("Choose the predictors by hand, or keep the highest-ranked ones."),
        "mdi6.filter-variant",
        showing(features.FeaturesDialog),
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
        showing(costs.CostsDialog),
        tasks=(Task.CLASSIFICATION,),
    ),
    Command(
        "validation",
        N_("Validation"),
        N_("Change the validation scheme, the test share or the seed. The model list is kept."),
        "mdi6.view-week-outline",
        showing(validation.ValidationDialog),
    ),
)
