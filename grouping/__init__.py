"""Grouping Module: from profiles to an index of groups."""
