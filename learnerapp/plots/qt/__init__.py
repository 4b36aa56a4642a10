"""Draws plots, for the screen, figure files and reports alike."""
