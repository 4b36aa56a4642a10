"""Explanations, clustering and the comparison of models."""
