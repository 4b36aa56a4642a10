"""The state of a piece of work, and what its scores mean."""
