"""Steps that bring a table into standard form, and their replay on new tables."""
