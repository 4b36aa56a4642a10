"""Finding the inputs for which a finished model predicts what is wanted."""
