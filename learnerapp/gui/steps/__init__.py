"""Table steps in the window: their dialog, their list and their menus."""
