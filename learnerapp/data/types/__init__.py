"""Giving cells a type: numbers, dates and labels as people write them."""
