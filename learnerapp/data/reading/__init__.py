"""From users' files to a typed table."""
