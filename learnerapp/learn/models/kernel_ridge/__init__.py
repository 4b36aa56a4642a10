"""Kernel ridge regression, for quantities and for classes."""
