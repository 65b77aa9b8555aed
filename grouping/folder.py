"""A dataset's folder: a manifest, the canonical table and the index, as plain arrays and JSON."""

import glob
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import polars as pl

from podium.errors import InputError
from podium.grouping.profiles import Column

FORMAT = 1
ABANDONED_SECONDS = 3600
MANIFEST = "podium-dataset.json"
CELLS = "cells.bin"

_DTYPES: dict[str, pl.DataType] = {"text": pl.String(), "boolean": pl.Boolean(), "list": pl.List(pl.String)}


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not a dataset's folder. Name a file of people, or a folder from `podium group`.")
    try:
        manifest: dict[str, Any] = orjson.loads((folder / MANIFEST).read_bytes())
        is_newer = manifest["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise damaged(folder) from None
    if is_newer:
        raise InputError(
            f"{folder} has format {manifest['format']}, newer than this Podium, which reads {FORMAT}. Upgrade Podium.",
            code="newer_format",
        )
    return manifest


def damaged(folder: Path) -> InputError:
    return InputError(f"The dataset in {folder} is damaged or incomplete. Restore it, or group its source again.")


def check_destination(folder: Path) -> None:
    """Refuse a place where a dataset would replace anything but a dataset."""
    if (folder / MANIFEST).is_file():
        try:
            read_manifest(folder)
        except InputError as error:
            if error.code == "newer_format":
                raise
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists and is not a dataset's folder, so it was left alone. Name a new folder.")


def write_folder(folder: Path, write: Callable[[Path], dict[str, Any]]) -> None:
    """`write` fills a new folder and returns the manifest. Only a complete folder takes the place of the old one."""
    check_destination(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(folder)
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        (new / MANIFEST).write_bytes(orjson.dumps({"format": FORMAT, **write(new)}, default=tuple))
        if folder.exists():
            for path in new.iterdir():  # on the disk before the only other copy goes
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            shutil.copymode(folder, new)
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for path in list(old.iterdir()) if old.exists() else []:  # whatever else the user kept there
            if not (folder / path.name).exists():
                path.rename(folder / path.name)
        shutil.rmtree(scratch)


def _remove_abandoned(folder: Path) -> None:
    """A save that was killed leaves personal data behind. One that had moved the old folder holds its only copy."""
    for scratch in folder.parent.glob(f".{glob.escape(folder.name)}-????????"):
        with suppress(OSError):  # another save may be finishing
            unfinished = [path.name for path in scratch.iterdir()] == ["new"]
            if unfinished and time.time() - (scratch / "new").stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(scratch)


class _Stored(NamedTuple):
    name: str
    label: str | None
    order: tuple[str, ...]
    form: str
    spans: list[tuple[int, int]]
    """Where in the file its rows, its numbers or codes, and its distinct cells are."""


def write_cells(folder: Path, columns: Mapping[str, Column], population: int) -> list[_Stored]:
    """Each distinct text is written afresh, so nothing is left of rows that were filtered out."""
    stored = []
    with (folder / CELLS).open("wb", buffering=1 << 20) as file:

        def put(data: Any) -> tuple[int, int]:
            start = file.tell()
            end = start + file.write(data)
            file.write(bytes(-end % 8))
            return start, end

        for column in columns.values():
            cells = column.cells
            spans = [put(b"" if len(cells) == population else np.ascontiguousarray(column.rows, "<u4").data)]
            if cells.dtype == pl.Float64:
                form = "number"
                spans.append(put(np.ascontiguousarray(cells.to_numpy(), "<f8").data))
            else:
                form = next(form for form, dtype in _DTYPES.items() if cells.dtype == dtype)
                if form == "text":
                    distinct = cells.unique(maintain_order=True)
                    codes = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
                elif form == "boolean":
                    distinct, codes = pl.Series([False, True]), cells.to_numpy()
                else:
                    distinct, codes = cells, np.arange(len(cells))
                spans.append(put(np.ascontiguousarray(codes, "<u4").data))
                spans.append(put(orjson.dumps(distinct.to_list())))
            stored.append(_Stored(column.name, column.label, column.order, form, spans))
    return stored


class StoredCells(Mapping[str, Column]):
    """The columns of a saved table, each read from the mapped file when it is asked for."""

    def __init__(self, folder: Path, stored: list[list[Any]]) -> None:
        self._stored = {entry[0]: _Stored(*entry) for entry in stored}
        size = max((entry.spans[-1][1] for entry in self._stored.values()), default=0)
        self._data = np.asarray(np.memmap(folder / CELLS, mode="r", shape=size)) if size else np.empty(0, np.uint8)

    def __getitem__(self, name: str) -> Column:
        stored = self._stored[name]
        rows, values, *distinct = (self._data[start:end] for start, end in stored.spans)
        if stored.form == "number":
            cells = pl.Series(name, values.view("<f8"))
        else:
            cells = pl.Series(name, orjson.loads(distinct[0].data), _DTYPES[stored.form]).gather(values.view("<u4"))
        known = rows.view("<u4") if len(rows) else np.arange(len(cells), dtype=np.uint32)
        return Column(name, known, cells, stored.label, tuple(stored.order))

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)
