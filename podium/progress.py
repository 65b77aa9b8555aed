"""How long work reports on itself."""

from collections.abc import Callable

# Called with the stage in users' words and the finished share of that stage. It cancels the work by raising.
Progress = Callable[[str, float], None]


def silent(stage: str, share: float) -> None:
    """The default: report nothing."""
