"""The model bundle, and the backends that run it."""
