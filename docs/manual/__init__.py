"""The manual; installed as learnerapp.manual, so that F1 works offline."""
