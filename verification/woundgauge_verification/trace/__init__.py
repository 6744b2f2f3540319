"""Hazards, requirements, scenarios and anomalies, and the links between them."""
