"""Blends: which models Auto tries, how their scores are mixed, and how a blend is validated."""
