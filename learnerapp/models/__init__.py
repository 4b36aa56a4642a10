"""The presets, their algorithms and the fitted models they produce."""
