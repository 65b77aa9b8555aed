"""A dataset: the canonical table of people, and the index of their groups.

A person is a number in the index, never a row of the table.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.config.grouping import ColumnGrouping, Grouping, Kind
from podium.errors import PROBLEMS_SHOWN, ConfigurationError, PodiumError, Problem, suggest
from podium.grouping import folder as stored
from podium.grouping.columns.column import ReadColumn
from podium.grouping.index import GroupIndex, People
from podium.grouping.profiles import Column, Profiles
from podium.grouping.source import Source, spread
from podium.grouping.summary import ColumnSummary
from podium.progress import Progress, silent

if TYPE_CHECKING:
    from podium.grouping.inspection import ColumnPreview, InspectResult

COLUMNS_REMEMBERED = 16


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    source: str
    """What to call the dataset in messages."""
    index: GroupIndex
    ids: pl.Series
    """By person."""
    names: pl.Series
    """By person: the display name, or else the id."""
    columns: tuple[ColumnSummary, ...]
    id_column: str | None
    """None where people are numbered by row."""
    grouping: Grouping
    """As it was given."""
    cells: Mapping[str, Column]
    row_numbers: pl.Series
    """By row of the table."""
    kinds: dict[str, Kind]
    """See `Source.kinds`."""
    reading_warnings: tuple[Problem, ...]
    grouping_warnings: tuple[Problem, ...]
    _read: dict[str, ReadColumn] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Dataset {self.source!r}: {self.index.population:,} people, {len(self.index.sizes):,} groups>"

    @property
    def warnings(self) -> list[str]:
        return [str(warning) for warning in (*self.reading_warnings, *self.grouping_warnings)]

    def find(self, ids: Iterable[str]) -> People:
        """The people with these ids, in the same order."""
        wanted = list(ids)
        people = self.look_up(wanted)
        if unknown := [wanted[at] for at in np.flatnonzero(people < 0)]:
            listed = ", ".join(map(repr, unknown[:PROBLEMS_SHOWN])) + (", …" if len(unknown) > PROBLEMS_SHOWN else "")
            raise ConfigurationError(f"Nobody in {self.source} has the id {listed}.", code="unknown_id")
        return people.astype(np.uint32)

    def look_up(self, ids: Sequence[str] | pl.Series) -> NDArray[np.int64]:
        """Like `find`, with -1 for an id that nobody has."""
        if not len(ids):
            return np.empty(0, dtype=np.int64)
        wanted = ids if isinstance(ids, pl.Series) else pl.Series([str(each) for each in ids], dtype=pl.String)
        ascending, people = self._by_id
        places = np.minimum(ascending.search_sorted(wanted).to_numpy(), len(people) - 1)
        return np.where((ascending.gather(places) == wanted).fill_null(False).to_numpy(), people[places], -1)

    @cached_property
    def _by_id(self) -> tuple[pl.Series, NDArray[np.int64]]:
        order = self.ids.arg_sort()
        return self.ids.gather(order).set_sorted(), order.to_numpy().astype(np.int64)

    def column(self, name: str) -> ColumnSummary:
        """An exact name wins; otherwise case and outer spaces do not matter."""
        found = next((each for each in self.columns if each.name == name), None) or next(
            (each for each in self.columns if each.name.strip().casefold() == name.strip().casefold()), None
        )
        if found is None:
            nearest = suggest(name, (each.name for each in self.columns)) or " Inspect the dataset to see its columns."
            raise ConfigurationError(f"{self.source} has no column {name!r}.{nearest}", code="unknown_column")
        return found

    def numbers(self, column: str) -> NDArray[np.float64]:
        """By person, NaN where unknown. A date is in days since 1970."""
        read = self._values(column)
        by_row = np.full(self.index.population, np.nan)
        if read.numbers is not None:
            by_row[read.rows] = read.numbers
        elif len(read.rows):
            numbers = read.as_text().cast(pl.Float64, strict=False)  # codes that were declared a category
            if numbers.has_nulls() or not numbers.is_finite().all():
                raise ConfigurationError(f"The column {read.name!r} does not hold numbers: its kind is {read.kind}.")
            by_row[read.rows] = numbers.to_numpy()
        return by_row[self.index.numbering.table_rows]

    def texts(self, column: str) -> pl.Series:
        """The normalised values by person, null where unknown."""
        read = self._values(column)
        return spread(read.rows, read.as_text(), self.index.numbering.table_rows).alias(read.name)

    def _values(self, name: str) -> ReadColumn:
        from podium.grouping.build import read_one

        if (read := self._read.get(name)) is None:
            summary = self.column(name)
            said = self.grouping.column(summary.name).model_copy(update=summary.frozen())
            read = read_one(self, summary.name, said)[0]
            if len(self._read) >= COLUMNS_REMEMBERED:
                self._read.clear()
            self._read[name] = read
        return read

    def rows(self, people: Sequence[int] | NDArray[np.integer[Any]]) -> pl.DataFrame:
        """These people's cells, as the source gave them."""
        rows = self.index.numbering.table_rows[np.asarray(people, dtype=np.int64)]
        return pl.DataFrame({name: spread(each.rows, each.cells, rows) for name, each in self.cells.items()})

    def inspect(self) -> "InspectResult":
        """What was read: columns, groups and warnings."""
        from podium.grouping.inspection import inspect

        return inspect(self)

    def preview(self, column: str, grouping: ColumnGrouping | None = None) -> "ColumnPreview":
        """A column's histogram and groups, as they are or as another `grouping` of it would make them."""
        from podium.grouping.inspection import preview

        return preview(self, self.column(column), grouping)

    def frozen_grouping(self) -> Grouping:
        """The grouping with the kinds, roles and edges that were found, to load the next version of the data with."""
        columns = self.grouping.model_dump(exclude_defaults=True).get("columns", {})
        for summary in self.columns:
            columns[summary.name] = columns.get(summary.name, {}) | summary.frozen()
        return self.grouping.model_copy(
            update={"columns": Grouping.parse({"columns": columns}).columns, "frozen": True}
        )

    def regroup(self, grouping: Grouping | Mapping[str, Any], progress: Progress = silent) -> "Dataset":
        """The same people, grouped afresh."""
        from podium.grouping.load import load

        return load(self, grouping=grouping, progress=progress)

    def without(self, ids: Iterable[str], progress: Progress = silent) -> "Dataset":
        """Erase these people. Edges are kept, and nobody is renumbered."""
        from podium.grouping.erasure import erase

        return erase(self, self.find(ids), progress)

    def with_ids(self, ids: Sequence[str] | pl.Series) -> "Dataset":
        """Give people who were numbered by row other numbers, by person, such as those of an earlier version."""
        given = pl.Series("id", ids).cast(pl.String)
        if self.id_column is not None or not len(given) == given.drop_nulls().n_unique() == len(self.ids):
            raise ConfigurationError("Only people without an id column can be given ids, and each needs their own.")
        return replace(self, ids=given, names=given.zip_with(self.names == self.ids, self.names))

    def hiding(self, names: Iterable[str]) -> "Dataset":
        """As if the table lacked these columns. The groups stay."""
        hidden = set(names)
        columns = tuple(each for each in self.columns if each.name not in hidden)
        return replace(self, columns=columns, cells=_Only([each.name for each in columns], self.cells))

    def as_source(self, names: Iterable[str] | None = None) -> Source:
        """The canonical table, or some of its columns."""
        ids = self.ids.gather(self.person_of_row)
        columns = [self.cells[name] for name in (self.cells if names is None else names)]
        profiles = Profiles(self.source, ids, self.id_column, self.row_numbers, columns, list(self.reading_warnings))
        return Source(profiles, self.kinds)

    @cached_property
    def person_of_row(self) -> People:
        people = np.empty(self.index.population, dtype=np.uint32)
        people[self.index.numbering.table_rows] = self.index.everyone
        return people

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that opens at once. It replaces an earlier dataset whole, and never anything else."""

        def write(new: Path) -> dict[str, Any]:
            with ThreadPoolExecutor(1) as beside:
                saving = beside.submit(self.index.save, new)
                cells = stored.write_cells(new, self.cells, self.index.population)
                saving.result()
            people = pl.DataFrame({"id": self.ids, "name": self.names, "row_number": self.row_numbers})
            people.write_parquet(new / "people.parquet", compression="uncompressed")
            return {
                "source": self.source,
                "id_column": self.id_column,
                "grouping": self.grouping.model_dump(mode="json", exclude_defaults=True),
                "columns": self.columns,
                "kinds": self.kinds,
                "cells": cells,
                "reading_warnings": self.reading_warnings,
                "grouping_warnings": self.grouping_warnings,
            }

        stored.write_folder(Path(folder), write)

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Dataset":
        """Map a saved dataset into memory. Cells are read when they are asked for."""
        path = Path(folder)
        manifest = stored.read_manifest(path)
        try:
            people = pl.read_parquet((path / "people.parquet").read_bytes()).rechunk()
            return cls(
                source=manifest["source"],
                index=GroupIndex.open(path),
                ids=people["id"],
                names=people["name"],
                columns=tuple(map(ColumnSummary.from_json, manifest["columns"])),
                id_column=manifest["id_column"],
                grouping=Grouping.parse(manifest["grouping"]),
                cells=stored.StoredCells(path, manifest["cells"]),
                row_numbers=people["row_number"],
                kinds=manifest["kinds"],
                reading_warnings=tuple(Problem(*each) for each in manifest["reading_warnings"]),
                grouping_warnings=tuple(Problem(*each) for each in manifest["grouping_warnings"]),
            )
        except PodiumError:
            raise
        except (FileNotFoundError, EOFError, ValueError, KeyError, TypeError, pl.exceptions.PolarsError) as error:
            raise stored.damaged(path) from error


class _Only(Mapping[str, Column]):
    """Some of a table's columns, still read only when asked for."""

    def __init__(self, names: list[str], cells: Mapping[str, Column]) -> None:
        self._names, self._cells = dict.fromkeys(names), cells

    def __getitem__(self, name: str) -> Column:
        if name not in self._names:
            raise KeyError(name)
        return self._cells[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
