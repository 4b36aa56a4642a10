"""The commands for files, help and quitting."""

from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.gui import conditions as needs
from learnerapp.gui import documents
from learnerapp.gui.commands.base import Command, showing

if TYPE_CHECKING:
    from learnerapp.gui.dialogs import about, manual
else:
    about = Lazy("learnerapp.gui.dialogs.about")
    manual = Lazy("learnerapp.gui.dialogs.manual")

APPLICATION_COMMANDS = (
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
        showing(about.AboutDialog),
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
