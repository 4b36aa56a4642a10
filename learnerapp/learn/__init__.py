"""Preparing, fitting, validating, searching and predicting."""
