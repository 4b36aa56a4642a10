"""Reports as HTML, PDF and Word."""
