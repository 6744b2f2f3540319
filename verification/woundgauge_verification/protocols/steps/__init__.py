"""Every module here is loaded as pytest-bdd steps."""
