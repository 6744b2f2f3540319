"""Trains the ulcer classifier, and adds it to a bundle."""
