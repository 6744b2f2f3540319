"""Runs the Gherkin protocols against a device."""
