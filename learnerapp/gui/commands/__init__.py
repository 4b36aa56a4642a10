"""What the window can be told to do. A command's own code is imported when it is first run."""
