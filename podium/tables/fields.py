"""Finding the columns that a kind of table must have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from podium.errors import InputError
from podium.tables.cells import as_text, fold, quoted
from podium.tables.table import Table

Spellings = Mapping[str, Sequence[str]]
HEADERS_SHOWN = 12


def pick_fields(table: Table, required: Spellings, optional: Spellings | None = None) -> Table:
    """Just these fields, under their own names, as trimmed text with blanks null.

    A field is found by its name or else by its earliest spelling, ignoring case, spaces and punctuation. A column
    serves one field, the first to ask for it. An optional field that is not found is left out.
    """
    wanted = {**required, **(optional or {})}
    headers: dict[str, str] = {}
    for header in sorted(table.cells.columns, key=len):  # so "min" comes before "min %"
        headers.setdefault(fold(header), header)
    found = {}
    for field, spellings in wanted.items():
        if spelling := next((key for key in map(fold, [field, *spellings]) if key in headers), None):
            found[field] = headers.pop(spelling)

    if lacking := [field for field in required if field not in found]:
        needs = " and ".join(_describe(field, required[field]) for field in lacking)
        shown = ", ".join(map(quoted, table.cells.columns[:HEADERS_SHOWN])) or "none"
        more = " and more" if table.cells.width > HEADERS_SHOWN else ""
        raise InputError(f"{table.source} needs a column named {needs}. Its columns are {shown}{more}.")
    for header in found.values():
        if (
            f"{header} (2)" in table.cells
            or [name.casefold() for name in table.cells.columns].count(header.casefold()) > 1
        ):
            raise InputError(f"{table.source} has two columns named {header!r}. Remove or rename one of them.")

    cells = pl.DataFrame({field: as_text(table.cells[header]) for field, header in found.items()})
    trimmed = pl.all().str.strip_chars()
    return replace(table, cells=cells.select(pl.when(trimmed != "").then(trimmed)), labels={}, orders={})


def _describe(field: str, spellings: Sequence[str]) -> str:
    others = [repr(spelling) for spelling in spellings if fold(spelling) != fold(field)][:3]
    return f"{field!r} (or {', '.join(others)})" if others else repr(field)
