"""Numerical routines that several families or rankers share."""
