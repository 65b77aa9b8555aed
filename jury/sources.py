"""What the jury's readers share: every input is a file or rows, and names things by id."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from podium.errors import PROBLEMS_SHOWN, InputError, Problem
from podium.tables.cells import MISSING_MARKERS, quoted
from podium.tables.read import TableSource, read_table
from podium.tables.table import Table

PERSON = ["worker", "juror", "user", "annotator", "rater", "labeler", "judge", "candidate", "model", "account"]
PERSON += [f"{word} id" for word in PERSON] + ["screen name", "username", "handle", "name"]
NO_ANSWER = MISSING_MARKERS | {"abstain", "abstained", "abstention"}
SYNONYMS = dict.fromkeys(["y", "true", "1"], "yes") | dict.fromkeys(["n", "false", "0"], "no")


@dataclass(frozen=True)
class Reader:
    """How a jury's inputs are read, and the warnings about them."""

    encoding: str | None = None
    sheet: str | None = None
    warnings: list[str] = field(default_factory=list)

    def table(self, source: TableSource, called: str) -> Table:
        """A table with at least one row. `called` names it in messages, unless it is a file."""
        name = None if isinstance(source, str | os.PathLike) else called
        table = read_table(source, encoding=self.encoding, sheet=self.sheet, name=name)
        if not table.cells.height:
            raise InputError(f"{table.source} has no rows.")
        self.warnings.extend(f"{table.source}: {warning}" for warning in table.warnings)
        return table


def refuse_rows(table: Table, faulty: pl.Series, column: str, complaint: Callable[[str], str]) -> None:
    """Report the `faulty` rows together, if there are any. `complaint` is given the quoted cell."""
    if len(rows := faulty.arg_true()):
        problems = [
            Problem(complaint(quoted(table.cells[column][row])), table.row_numbers[row], column)
            for row in rows[:PROBLEMS_SHOWN]
        ]
        raise InputError.from_problems(table.source, problems, len(rows))


def refuse_blanks(table: Table, *columns: str) -> None:
    for column in columns:
        refuse_rows(table, table.cells[column].is_null(), column, lambda _: "This cell is empty. Fill it in.")


def refuse_repeats(table: Table, keys: pl.Series, column: str) -> None:
    refuse_rows(table, ~keys.is_first_distinct(), column, lambda cell: f"{cell} is listed twice. Keep one row.")


def handles(names: pl.Series) -> pl.Series:
    """Accounts' names as a micro-blog compares them."""
    return names.str.normalize("NFKC").str.strip_prefix("@").str.to_lowercase()


def plain_labels(labels: pl.Series) -> pl.Series:
    """Answers without what a spreadsheet or a typist adds: case, a full stop, 1.0 for 1. Null for no answer."""
    distinct = labels.drop_nulls().unique()
    plain = distinct.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    plain = plain.set(plain.is_in(NO_ANSWER - {"-"} if "+" in plain else NO_ANSWER), None)
    plain = plain.str.replace(r"\b[.!]$", "").str.replace(r"^\+?(-?\d+)([.,]0+)?$", "$1")
    return labels.replace_strict(distinct, plain, default=None, return_dtype=pl.String)


def meanings(labels: pl.Series) -> pl.Series:
    """Plain labels, with one word for all the ways to say yes, and one for no."""
    return labels.replace(SYNONYMS)


def refuse_third_label(source: str, labels: pl.Series) -> None:
    distinct = labels.drop_nulls().unique().sort()
    if meanings(distinct).n_unique() > 2:
        shown = ", ".join(map(quoted, distinct[:PROBLEMS_SHOWN])) + ("…" if len(distinct) > PROBLEMS_SHOWN else "")
        raise InputError(
            f"A jury decides between two labels, but there are {len(distinct):,} in {source}: {shown}. "
            "Use the same two throughout, and leave a cell empty for no answer."
        )
