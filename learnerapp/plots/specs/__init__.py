"""What each plot shows, as plain data."""
