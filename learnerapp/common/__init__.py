"""Errors, notices, translation and parameter records."""
