"""Stored datasets: their versions, who may see what of them, and whom to leave alone."""
