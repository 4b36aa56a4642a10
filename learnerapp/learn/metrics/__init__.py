"""Scores and curves, as pure functions of held-out predictions."""
