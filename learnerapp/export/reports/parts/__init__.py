"""The functions that make the tables and standard figures in the catalogue."""
