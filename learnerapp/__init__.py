"""Train, compare and tune classification and regression models without writing code."""
