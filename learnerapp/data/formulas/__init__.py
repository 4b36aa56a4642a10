"""Formulas like a spreadsheet's, worked out for all rows at once and never run as code."""
