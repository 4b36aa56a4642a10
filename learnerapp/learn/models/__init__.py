"""A folder for each family: its presets, fitting code, fitted records and kernels."""
