"""Tables, scripts and equations that leave the app."""
