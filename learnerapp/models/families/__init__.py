"""Each family's presets and hyperparameters. Light to import: the window reads these."""
