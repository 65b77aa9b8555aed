"""Where stored documents name people, for hiding them from viewers and for erasing them."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from podium.app.datasets.identity import EMAIL
from podium.app.store.rows import Document

PEOPLE_KEYS = ("keep", "exclude", "earlier")
ERASED = "(erased)"

Value = TypeVar("Value")


def with_people_renamed(configuration: Document, rename: Callable[[str], str | None]) -> Document:
    """Whoever is renamed to None is left out."""
    return configuration | {
        key: [new for id in configuration[key] if (new := rename(id)) is not None]
        for key in PEOPLE_KEYS
        if key in configuration
    }


def replacing(pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str], value: Value) -> Value:
    """`value`, which is JSON, with `pattern` replaced in all of its text."""

    def walk(part: Any) -> Any:
        if isinstance(part, str):
            return pattern.sub(replacement, part)
        if isinstance(part, list):
            return [walk(each) for each in part]
        return {walk(key): walk(each) for key, each in part.items()} if isinstance(part, dict) else part

    walked: Value = walk(value)
    return walked


def without_emails(value: Value) -> Value:
    return replacing(re.compile(EMAIL), "(hidden)", value)
