"""Linear and logistic regression, and partial least squares."""
