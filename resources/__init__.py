"""Icons, fonts, translations and samples; installed as learnerapp.resources."""
