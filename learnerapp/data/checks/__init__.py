"""What would mislead a model, or a reader of its scores."""
