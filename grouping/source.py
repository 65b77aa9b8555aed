"""People as a source gives them, before any grouping."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.config.grouping import Kind
from podium.grouping.profiles import Column, Profiles


class Source(NamedTuple):
    profiles: Profiles
    kinds: dict[str, Kind]
    """The kinds that need no guessing. Number marks a score derived from ratings."""


def spread(rows: NDArray[np.uint32], cells: pl.Series, wanted: NDArray[np.uint32]) -> pl.Series:
    """The cell of each `wanted` row, or null, from a column that has `cells` in `rows`."""
    if not len(rows):
        return cells.clear(len(wanted))
    if rows[-1] == len(rows) - 1 and wanted.max(initial=0) < len(rows):
        return cells.gather(wanted)
    places = np.minimum(np.searchsorted(rows, wanted), len(rows) - 1)
    return cells.gather(pl.Series(np.where(rows[places] == wanted, places, np.nan), nan_to_null=True).cast(pl.UInt32))


def dense(columns: Iterable[Column], population: int) -> pl.DataFrame:
    everyone = np.arange(population, dtype=np.uint32)
    return pl.DataFrame({column.name: spread(column.rows, column.cells, everyone) for column in columns})
