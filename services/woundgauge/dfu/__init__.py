"""Detects an ulcer with two CNNs stacked into a booster."""
