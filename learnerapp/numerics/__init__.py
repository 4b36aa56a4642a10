"""Compiled kernels that models and rankers share."""
