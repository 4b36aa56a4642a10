"""How far a finished model can be trusted: prediction intervals, sets of classes, and rows unlike its data."""
