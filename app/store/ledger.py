"""Keyed hashes of erased people. They lie outside the database, so that putting back an older one loses none."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from podium.app.store import home


def path() -> Path:
    return home.root() / "erased.txt"


def digest(key: str, text: str) -> str:
    """Without the dataset's key, which goes when the dataset does, this says nothing about anyone."""
    return hashlib.blake2b(text.encode(), key=key.encode(), digest_size=16).hexdigest()


def read() -> set[str]:
    return set(path().read_text().split()) if path().exists() else set()


def add(digests: Iterable[str]) -> None:
    with path().open("a") as file:
        file.write("".join(f"\n{each}" for each in digests))  # the break comes first, in case a write was cut short
    home.flush(path())
