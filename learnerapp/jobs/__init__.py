"""Worker processes, progress and cancelling."""
