"""Labelling without a browser: render a crop, apply a file of edits, look at the result."""
