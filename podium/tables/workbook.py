"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from podium.errors import InputError, Problem, suggest
from podium.tables.body import body_table
from podium.tables.cells import as_text
from podium.tables.layout import HEAD_ROWS, Layout, find_layout
from podium.tables.limits import check_shape, check_unpacked
from podium.tables.table import Table

_PLACE_OF_VALUE = r"""\sr\s*=\s*["'][A-Za-z]{1,7}[0-9]{1,12}["'][^>/]*>"""
_SHARED_TEXT = r"""["']s["'][^>]*>\s*<[a-z:]*v>[0-9]{1,12}"""


def read_workbook(source: str, path: Path, sheet: str | None) -> tuple[Layout, Table]:
    """The named sheet or, by default, the first visible one that holds a table."""
    try:
        _check_size(source, path)
        workbook = fastexcel.read_excel(path.read_bytes())
        if sheet is not None and sheet not in workbook.sheet_names:
            raise InputError(f"{source} has no sheet {sheet!r}.{suggest(sheet, workbook.sheet_names)}")
        sheets = [
            workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in (workbook.sheet_names if sheet is None else [sheet])
        ]
        sheets = [each for each in sheets if each.width and (sheet or each.visible == "visible")]
        sheets = [each for each in sheets if each.width > 1 and each.height > 1] or sheets
        if not sheets:
            raise InputError(f"{source} is empty.")
        cells = _with_all_digits(sheets[0].to_polars().select(pl.all().replace("", None)), workbook, sheets[0].name)
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,  # a false offset in the archive
        UnicodeError,
        RuntimeError,
        pl.exceptions.PolarsError,
    ):
        raise InputError(f"{source} is damaged, or is not an Excel workbook. Save it again as xlsx or CSV.") from None

    layout = find_layout(source, cells.head(HEAD_ROWS).rows())
    if len(sheets) > 1:
        others = ", ".join(repr(each.name) for each in sheets[1:])
        note = Problem(f"Only the sheet {sheets[0].name!r} was read, not {others}. Set `sheet` to read another.")
        layout = replace(layout, warnings=[note, *layout.warnings])
    return layout, body_table(source, layout, cells[layout.first :], layout.first)


def _with_all_digits(cells: pl.DataFrame, workbook: fastexcel.ExcelReader, sheet: str) -> pl.DataFrame:
    """fastexcel rounds to nine decimals when it gives numbers as text. Excel keeps fifteen digits."""
    marks = cells.select(pl.all().str.contains(r"^-?[0-9]+\.[0-9]{9}$").any()).row(0)
    rounded = [position for position, mark in enumerate(marks) if mark]
    if not rounded:
        return cells
    exact = workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()
    for position in rounded:
        texts, numbers = cells.to_series(position), exact.to_series(position)
        lost = (texts.cast(pl.Float64, strict=False) - numbers).abs().is_between(0, 1e-9, closed="right")
        cells.replace_column(position, texts.zip_with(~lost.fill_null(False), as_text(numbers.round_sig_figs(15))))
    return cells


def _check_size(source: str, path: Path) -> None:
    """A sheet is read into a full grid, with a copy of a shared text in each cell that refers to it.

    So one value in the far corner, or one long text in many cells, costs far more than the XML suggests.
    """
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        check_unpacked(source, sum(member.file_size for member in members))
        shared = b"".join(archive.read(each) for each in members if each.filename.lower().endswith("sharedstrings.xml"))
        lengths = np.array([len(text) for text in re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>", shared)])
        copied = 0
        for member in members:
            rows = columns = 0
            for xml in _pieces(archive, member):
                places = xml.str.extract_all(_PLACE_OF_VALUE).explode()
                letters = places.str.extract(r"""["']([A-Za-z]+)""").drop_nulls().unique()
                columns = max([columns, *map(_column_number, letters)])
                rows = max(rows, places.str.extract("([0-9]+)").cast(pl.Int64).fill_null(0).to_numpy().max(initial=0))
                check_shape(source, int(rows), columns)
                if lengths.max() > 200:
                    used = xml.str.extract_all(_SHARED_TEXT).explode().str.extract("([0-9]+)$").drop_nulls()
                    copied += int(lengths.take(used.cast(pl.Int64).to_numpy(), mode="clip").sum())
                    check_unpacked(source, copied)


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[pl.Series]:
    """Overlapping pieces of a member's text. Reading to its end also shows that its stated size is true."""
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(4 << 20):
            if rest or b"sheetData" in block or member.file_size > len(block):
                yield pl.Series([(rest + block).decode("ascii", "ignore")])
            rest = block[-200:]


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
