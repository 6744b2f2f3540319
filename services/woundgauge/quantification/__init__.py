"""A photo to its wounds and their surfaces."""
