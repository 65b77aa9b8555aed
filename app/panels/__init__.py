"""Saved panels: what was selected, and how far each member's invitation has got."""

from podium.app.panels.showing import describe, explain

__all__ = ["describe", "explain"]
