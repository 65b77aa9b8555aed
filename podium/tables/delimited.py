"""CSV, TSV and their relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.errors import InputError, Problem
from podium.tables.body import body_table
from podium.tables.cells import row_problem
from podium.tables.layout import HEAD_ROWS, Layout, find_layout
from podium.tables.limits import check_row, check_shape
from podium.tables.table import Table

SEPARATORS = "\t;,|"
LONGEST_CELL = 1 << 20

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))


def scan_delimited(source: str, utf8: Iterable[bytes]) -> Iterator[tuple[Layout, Table]]:
    """A table for each block of text."""
    blocks = _whole_rows(source, utf8)
    first = next(blocks, b"")
    if re.search(rb"\A[^\n]*\0|[\x01-\x08]", first[:200]):
        raise InputError(
            f"{source} is not a table in CSV, TSV, xlsx, Parquet, SPSS or JSON. "
            "If it is UTF-16 without a byte-order mark, set `encoding` to utf-16-le."
        )
    if hint := re.match(rb'"?sep=([^\w"\r\n])"?[,;\t]*\r?\n', first, re.IGNORECASE):
        first = first[hint.end() - 1 :]  # its line stays, empty, so that rows keep their numbers
    separator = hint[1].decode() if hint else _find_separator(first)
    head = list(islice(_tolerant_rows(source, first, separator, 0), HEAD_ROWS))
    check_shape(source, 0, max(map(len, head), default=0))
    layout = find_layout(source, head)
    width = _width(head, layout)

    start = 0
    for block, following in pairwise(chain([first], blocks, [b""])):
        check_shape(source, block.count(b"\n"), width)
        skipped = 0 if start else layout.first
        cells, lengths = _parse(source, block, separator, width, start, skipped)
        table = body_table(source, layout, cells, start + skipped, last=not following)
        if lengths is not None:
            named = min(width, len(head[layout.header]))
            table.warnings.extend(_short_rows(table, lengths, start + skipped, named))
        start += skipped + cells.height
        yield layout, table


def _whole_rows(source: str, utf8: Iterable[bytes]) -> Iterator[bytes]:
    """The same text, cut between rows and with line ends that polars knows."""
    rest = b""
    for block, following in pairwise(chain(utf8, [b""])):
        text = rest + block
        held = b"\r" if following and text.endswith(b"\r") else b""
        if b"\r" in text:
            text = text.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        cut = _last_row_end(text) if following else len(text)
        rest = text[cut:] + held
        check_row(source, len(rest))
        if cut:
            yield text[:cut]


def _last_row_end(text: bytes) -> int:
    """Past the last line end outside quotes. A quote that no cell could span is a stray one."""
    last = end = text.rfind(b"\n")
    quotes = text.count(b'"', 0, max(end, 0)) if b'"' in text else 0
    while quotes % 2:
        if last - end > LONGEST_CELL:
            return last + 1
        earlier = text.rfind(b"\n", 0, end)
        quotes -= text.count(b'"', earlier + 1, end)
        end = earlier
    return end + 1


def _reader(text: bytes, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _find_separator(text: bytes) -> str:
    """The one that cuts every row alike or, failing that, most rows into the most cells."""

    def merit(separator: str) -> tuple[bool, float]:
        try:
            widths = [len(row) for row in islice(_reader(text, separator), HEAD_ROWS) if "".join(row).strip()]
        except csv.Error:
            return False, 0
        split = Counter(width for width in widths if width > 1)
        if not split or (widths[0] == 1 and 2 * split.total() <= len(widths)):
            return False, 0
        width, count = split.most_common(1)[0]
        return (True, 0) if count == len(widths) else (False, (count / len(widths)) ** 2 * (width - 1))

    merits = {separator: merit(separator) for separator in SEPARATORS if separator.encode() in text[:LONGEST_CELL]}
    best = max(merits, key=merits.__getitem__, default=None)
    return best if best and any(merits[best]) else "\x1f"  # one column: a separator that is not there


def _width(head: list[list[str]], layout: Layout) -> int:
    """As wide as the header, or as the rows if they all end in a spare separator."""
    width = max(map(len, head[layout.header : layout.first]))
    rows = [row for row in head[layout.first :] if any(row)]
    spare = rows and all(len(row) > width and not "".join(row[width:]).strip() for row in rows)
    return max(map(len, rows)) if spare else width


def _parse(
    source: str, text: bytes, separator: str, width: int, start: int, skipped: int
) -> tuple[pl.DataFrame, NDArray[np.int64] | None]:
    """The cells after `skipped` rows and, if a row may be short, each row's number of cells."""
    schema = {str(position): pl.String() for position in range(width)}
    quotes = b'"' in text
    # polars reads well-formed text. Stray quotes, spaces before quotes and faults are left to the csv module.
    if not (quotes and re.search(rb'"(?<=[%b ] ")(?!")' % re.escape(separator.encode()), text)):
        body = text[_after_rows(text, skipped) :]
        try:
            cells = pl.read_csv(
                b"\n" + body,  # polars takes the first row for the measure of the others
                has_header=False,
                separator=separator,
                schema=schema,
                missing_columns="insert",
                null_values=[""] if quotes and b'""' in text else None,
            )[1:]
        except pl.exceptions.PolarsError:
            pass
        else:
            return cells, _row_lengths(body, separator) if cells.to_series(width - 1).has_nulls() else None

    rows = list(_tolerant_rows(source, text, separator, start))[skipped:]
    long = [
        Problem(
            f"This row has {len(row)} cells, but the header has {width}. "
            f"Put quotes around a cell that holds {separator!r}.",
            number,
        )
        for number, row in enumerate(rows, start + skipped + 1)
        if len(row) > width and "".join(row).strip()
    ]
    if long:
        raise InputError.from_problems(source, long)
    padded = [[cell or None for cell in row[:width]] + [None] * (width - len(row)) for row in rows]
    return pl.DataFrame(padded, schema, orient="row"), np.array([len(row) for row in rows], dtype=np.int64)


def _after_rows(text: bytes, count: int) -> int:
    """Where row `count` starts. Only a quote at the start of a cell hides line ends."""
    row = re.compile(rb'(?:(?<![^\n,;\t|])"(?:[^"]++|"")*+"|[^\n])*+\n?')
    end = 0
    for _ in range(count):
        match = row.match(text, end)
        assert match is not None
        end = match.end()
    return end


def _tolerant_rows(source: str, text: bytes, separator: str, start: int) -> Iterator[list[str]]:
    """Rows as a spreadsheet reads them, except that a quote left open may not swallow the rows below it."""
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in chain(lines, ["\n"]):
            taken.append(line)
            yield line

    number = start + 1
    try:
        for row in csv.reader(take(), delimiter=separator, skipinitialspace=separator != " "):
            if len(taken) > 1:
                next(_reader("".join(taken).encode(), separator, strict=True))
            yield row
            taken.clear()
            number += 1
    except csv.Error:
        message = 'A cell opens with a quote that is not closed. Close it, and write a quote inside a cell as "".'
        raise InputError.from_problems(source, [Problem(message, number)]) from None


def _row_lengths(text: bytes, separator: str) -> NDArray[np.int64]:
    """polars fills a short row without a word, so separators are counted between line ends, less those in quotes."""
    characters = np.frombuffer(text + b"\n", dtype=np.uint8)
    ends, quotes = np.flatnonzero(characters == ord("\n")), np.flatnonzero(characters == ord('"'))
    separators = np.packbits(characters == ord(separator), bitorder="little")
    before_byte = np.concatenate([[0], np.bitwise_count(separators).cumsum(dtype=np.int64)])

    def before(places: NDArray[np.intp]) -> NDArray[np.int64]:
        earlier_bits = ((1 << (places & 7)) - 1).astype(np.uint8)
        counts: NDArray[np.int64] = before_byte[places >> 3] + np.bitwise_count(separators[places >> 3] & earlier_bits)
        return counts

    quotes = quotes[: len(quotes) // 2 * 2]
    in_quotes = np.concatenate([[0], (before(quotes[1::2]) - before(quotes[::2])).cumsum()])
    passed = np.searchsorted(quotes, ends)
    outside = passed % 2 == 0
    lengths: NDArray[np.int64] = np.diff(before(ends[outside]) - in_quotes[passed[outside] // 2], prepend=0) + 1
    return lengths


def _short_rows(table: Table, lengths: NDArray[np.int64], start: int, width: int) -> list[Problem]:
    numbers = table.row_numbers.to_numpy()
    numbers = numbers[lengths.take(numbers - (start + 1), mode="clip") < width]
    message = f"This row has fewer cells than the header's {width}, so its last columns are unknown."
    return [row_problem(message, numbers)] if len(numbers) else []
