"""The one mutable object: a study, the work running on it, and change events."""
