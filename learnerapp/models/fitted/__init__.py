"""The kinds of fitted model: frozen records of arrays, each with one scoring method."""
