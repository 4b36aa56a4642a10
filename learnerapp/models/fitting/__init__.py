"""The fitting code, imported by workers only."""
