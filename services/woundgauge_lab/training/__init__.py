"""Recipes that turn datasets into a model bundle."""
