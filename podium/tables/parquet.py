"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from podium.errors import InputError
from podium.tables.frames import frame_table
from podium.tables.limits import check_shape
from podium.tables.table import Table

BATCH_CELLS = 8_000_000


def scan_parquet(source: str, path: Path, *, whole: bool) -> Iterator[Table]:
    """A table for each batch of rows. With `whole`, they must fit in memory together."""
    try:
        scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        rows, columns = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        check_shape(source, rows, columns if whole else 1)
        step = max(rows if whole else BATCH_CELLS // max(columns, 1), 1)
        for start in range(0, max(rows, 1), step):
            yield frame_table(source, scan.slice(start, step).collect(), start)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{source} is a damaged or incomplete Parquet file. Write it again.") from None
