"""Properties derived from ratings (sections 3.1 and 8.1)."""
