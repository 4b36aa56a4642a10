"""Linear models on random features."""
