"""Labelling in the browser."""
