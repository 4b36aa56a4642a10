"""The guess that every other model has to beat."""
