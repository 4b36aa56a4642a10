"""Draws chart data, for the screen, image files and reports alike."""
