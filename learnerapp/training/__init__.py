"""Prepare, validate, search, refit and predict."""
