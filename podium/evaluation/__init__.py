"""Comparison of panels with baselines (section 8 of the paper)."""
