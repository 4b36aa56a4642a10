"""Reading tables, column roles, checks and splits."""
