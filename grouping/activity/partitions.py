"""Splits a log of ratings by person, through a scratch folder, so that memory does not grow with the log."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

PART_RATINGS = 2_000_000
SHELVES = 64


def by_person(batches: Iterable[pl.DataFrame]) -> Iterator[tuple[pl.DataFrame, float]]:
    """Parts that each hold all the ratings of their people, with the share of the log that came before each.

    The whole log has been read by the time that the first part comes.
    """
    loads = _gathered(batches)
    first, second = next(loads, None), next(loads, None)
    if first is None or second is None:
        yield from [] if first is None else [(first, 0.0)]
        return
    with tempfile.TemporaryDirectory(prefix="podium-") as scratch:
        shelves: list[list[Path]] = [[] for _ in range(SHELVES)]

        def shelve(ratings: pl.DataFrame) -> None:
            placed = ratings.with_columns(shelf=pl.col("user").hash() % SHELVES)
            for (shelf,), part in placed.partition_by("shelf", as_dict=True, include_key=False).items():
                shelves[shelf].append(Path(scratch, f"{shelf}-{len(shelves[shelf])}.arrow"))
                part.write_ipc(shelves[shelf][-1], compression="lz4")

        shelve(first)
        shelve(second)
        del first, second
        for ratings in loads:
            shelve(ratings)
        total, done = sum(map(len, shelves)), 0

        def unshelved() -> Iterator[pl.DataFrame]:
            nonlocal done
            for paths in filter(None, shelves):
                yield pl.concat([pl.read_ipc(path.read_bytes()) for path in paths])
                done += len(paths)

        for part in _gathered(unshelved()):
            yield part, done / total


def _gathered(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    for frame in frames:
        waiting.append(frame)
        if sum(map(len, waiting)) >= PART_RATINGS:
            yield pl.concat(waiting)
            waiting = []
    if sum(map(len, waiting)):
        yield pl.concat(waiting)
