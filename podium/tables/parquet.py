"""Parquet files."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from podium.errors import InputError
from podium.tables.frames import frame_table
from podium.tables.limits import check_shape, check_unpacked
from podium.tables.table import Table

BATCH_CELLS = 8_000_000


def scan_parquet(source: str, path: Path, *, whole: bool) -> Iterator[Table]:
    """A table for each batch of rows. With `whole`, they must fit in memory together."""
    try:
        _check_size(source, path, whole=whole)
        scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        rows, columns = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        check_shape(source, rows, columns if whole else 1)
        step = max(rows if whole else BATCH_CELLS // max(columns, 1), 1)
        for start in range(0, max(rows, 1), step):
            yield frame_table(source, scan.slice(start, step).collect(), start)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, _DamagedError):
        raise InputError(f"{source} is a damaged or incomplete Parquet file. Write it again.") from None


class _DamagedError(Exception):
    pass


def _check_size(source: str, path: Path, *, whole: bool) -> None:
    """The footer says what each row group unpacks to. polars does not pass that on, so it is read here."""
    with path.open("rb") as file:
        file.seek(-8, io.SEEK_END)
        length = int.from_bytes(file.read(4), "little")
        file.seek(-8 - length, io.SEEK_END)
        footer = io.BytesIO(file.read(length))
    try:
        # FileMetaData.row_groups, RowGroup.columns, ColumnChunk.meta_data, then total_uncompressed_size and num_values
        groups = [[chunk[3] for chunk in group[1]] for group in _thrift_value(footer, _STRUCT)[4]]
        sizes = [sum(chunk[6] for chunk in group) for group in groups]
        values = [sum(chunk[5] for chunk in group) for group in groups]
        with path.open("rb") as file:
            for chunk in chain.from_iterable(groups):
                _check_pages(file, chunk)
    except (LookupError, TypeError, ValueError, RecursionError, OverflowError, MemoryError):
        raise _DamagedError from None
    check_unpacked(source, sum(sizes) if whole else max(sizes, default=0))
    check_shape(source, sum(values) if whole else max(values, default=0), 1)


def _check_pages(file: BinaryIO, chunk: dict[int, Any]) -> None:
    """polars ends the whole process where a page's header gives a negative count."""
    file.seek(min(chunk.get(11) or chunk[9], chunk[9]))  # dictionary_page_offset, data_page_offset
    left = chunk[5]
    while left > 0:
        header = _thrift_value(file, _STRUCT)
        # uncompressed_page_size, compressed_page_size, then num_values of a data page (two versions) or a dictionary
        counts = {field: header[field][1] for field in (5, 8, 7) if field in header}
        if min(header[2], header[3], *counts.values()) < 0:
            raise _DamagedError
        left -= counts.get(5, 0) + counts.get(8, 0)
        file.seek(header[3], io.SEEK_CUR)


_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)


def _thrift_value(stream: BinaryIO, kind: int) -> Any:
    """One value in Thrift's compact protocol: an integer, a list, or a struct as a dict by field number."""
    if kind in (_I16, _I32, _I64):
        zigzag = _varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind in (_TRUE, _FALSE, _BYTE):
        return stream.read(1)[0]
    if kind == _DOUBLE:
        return stream.read(8)[7]  # skipped, and an error past the end
    if kind == _BINARY:
        return stream.read(_varint(stream))
    if kind in (_LIST, _SET):
        count, item = divmod(stream.read(1)[0], 16)
        return [_thrift_value(stream, item) for _ in range(_varint(stream) if count == 15 else count)]
    if kind != _STRUCT:
        raise _DamagedError
    fields, number = {}, 0
    while header := stream.read(1)[0]:
        step, item = divmod(header, 16)
        number = number + step if step else _thrift_value(stream, _I16)
        fields[number] = item == _TRUE if item in (_TRUE, _FALSE) else _thrift_value(stream, item)
    return fields


def _varint(stream: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise _DamagedError
