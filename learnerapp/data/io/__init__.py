"""Between users' files and typed tables."""
