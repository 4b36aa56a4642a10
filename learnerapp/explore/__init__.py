"""Correlations, principal components and clusters. No response is needed."""
