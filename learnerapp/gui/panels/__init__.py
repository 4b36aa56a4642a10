"""The tabs of the workspace. Panels know the session and never each other."""
