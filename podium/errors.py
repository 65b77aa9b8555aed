"""Mistakes that a user can put right. Every interface shows the same code and message."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

PROBLEMS_SHOWN = 10


class PodiumError(ValueError):
    """Says what happened, where, and the remedy. `code` is stable; `details` is JSON for programs."""

    code = "invalid_input"

    def __init__(self, message: str, *, code: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.code = code or self.code
        self.details = details

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "message": str(self), **self.details}


class Problem(NamedTuple):
    """One fault in a file. `row` counts as the user's editor does, from 1."""

    message: str
    row: int | None = None
    column: str | None = None

    def __str__(self) -> str:
        place = [f"row {self.row}"] if self.row is not None else []
        place += [f"column {self.column!r}"] if self.column is not None else []
        return f"{', '.join(place)}: {self.message}" if place else self.message


class InputError(PodiumError):
    """A file or table that cannot be read as it is."""

    @classmethod
    def from_problems(cls, source: str, problems: Sequence[Problem], total: int | None = None) -> "InputError":
        """Report `problems` together. Give `total` when they are only the first of more."""
        total = total or len(problems)
        shown = problems[:PROBLEMS_SHOWN]
        lines = [str(problem) for problem in shown]
        if total > len(shown):
            lines.append(f"and {total - len(shown):,} more")
        message = f"{source}: {lines[0]}" if total == 1 else "\n  ".join([f"{source} has {total:,} problems:", *lines])
        return cls(message, problems=[problem._asdict() for problem in shown])


class ConfigurationError(PodiumError):
    """A configuration, grouping or setting that is malformed, contradictory, or does not fit the dataset."""

    code = "invalid_configuration"


class QuotaError(PodiumError):
    """No panel inside the quotas was found. `details["relaxation"]` lists the smallest change that gives one."""

    code = "infeasible_quotas"


class LimitError(PodiumError):
    """Input past a stated limit."""

    code = "limit_exceeded"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the known names nearest to `name`; empty if none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name[:200].casefold(), by_folded, n=3)
    return f" Did you mean {' or '.join(repr(by_folded[folded]) for folded in nearest)}?" if nearest else ""
