"""Boosted, bagged and subspace ensembles."""
