"""Every command by its id. Each panel has one that opens it."""

from functools import partial

from learnerapp.gui import conditions as needs
from learnerapp.gui.commands.application import APPLICATION_COMMANDS
from learnerapp.gui.commands.base import Command
from learnerapp.gui.commands.data import DATA_COMMANDS
from learnerapp.gui.commands.finishing import FINISHING_COMMANDS
from learnerapp.gui.commands.model import MODEL_COMMANDS
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import PanelKind
from learnerapp.gui.panels.catalogue import PANELS


def _opening(panel: PanelKind) -> Command:
    waiting_for = needs.response if panel.needs_response else needs.session
    run = partial(Context.open_panel, id=panel.id)
    return Command(f"show-{panel.id}", panel.name, panel.help, panel.icon, run, waiting_for, tasks=panel.tasks)


_LISTED = (*APPLICATION_COMMANDS, *DATA_COMMANDS, *MODEL_COMMANDS, *FINISHING_COMMANDS)
COMMANDS = {command.id: command for command in (*_LISTED, *map(_opening, PANELS.values()))}
