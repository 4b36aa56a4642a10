"""Session and model files."""
