"""Acceptance tests that judge the device through its public API."""
