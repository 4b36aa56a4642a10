"""The steps that prepare the predictors, each learned inside the fold."""
