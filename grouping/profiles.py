"""The canonical table of people: every cell as it was given, held by column so that sparse profiles stay small."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.errors import Problem


@dataclass(frozen=True)
class Column:
    name: str
    rows: NDArray[np.uint32]
    """The rows that have a cell, ascending."""
    cells: pl.Series
    """One for each of `rows`, never null: String, Float64, Boolean or List(String)."""
    label: str | None = None
    """The question text, where the file gives one apart from the name."""
    order: tuple[str, ...] = ()
    """The answers in order, where the file gives one."""


@dataclass(frozen=True)
class Profiles:
    source: str
    ids: pl.Series
    """Unique text, one for each row."""
    id_column: str | None
    """The column that the ids came from, which is among `columns`; None where people are numbered by row."""
    row_numbers: pl.Series
    """Where each row stood in the file, for messages."""
    columns: list[Column]
    warnings: list[Problem] = field(default_factory=list)
