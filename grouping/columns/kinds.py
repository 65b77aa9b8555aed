"""One column's kind, role and values."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.config.grouping import ColumnGrouping
from podium.errors import PROBLEMS_SHOWN, ConfigurationError, InputError, Problem
from podium.grouping.columns.categories import is_boolean, is_free_text, read_boolean, read_category, truth_values
from podium.grouping.columns.column import Contact, Kind, ReadColumn, Role
from podium.grouping.columns.contacts import REASONS, find_contact
from podium.grouping.columns.context import Context
from podium.grouping.columns.dates import looks_like_date, parse_dates, shown_order
from podium.grouping.columns.headers import Hint, clean_label
from podium.grouping.columns.missing import known_values, listed_numbers
from podium.grouping.columns.multi import LIST_SEPARATOR, find_separator, read_options
from podium.grouping.columns.values import Values, distinct_values
from podium.grouping.profiles import Column
from podium.tables.cells import as_text, quoted
from podium.tables.numbers import looks_like_number, parse_numbers

GROUPED_KINDS = ("number", "date", "category", "boolean", "multi")
SCALE_POINTS = 12
"""The most distinct values that a scale or a set of codes has."""
_NEEDS_TEXT = {"id", "code", "phone", "postcode", "place"}
_LIFE_EVENT = re.compile(r"birth|born|dob|geburt|join|since|sign|regist|hire", re.IGNORECASE)


@dataclass
class ColumnReader:
    """Whatever the grouping says about a column holds. The rest is found from its cells and its header."""

    column: Column
    context: Context

    def __post_init__(self) -> None:
        name = self.column.name
        self.said: ColumnGrouping = self.context.grouping.column(name)
        self.is_id = name == self.context.profiles.id_column
        self.hint: Hint | None = (
            None if self.said.kind == "number" and self.said.role else self.context.hint(self.column)
        )
        self.missing = self.context.grouping.missing + self.said.missing

    @property
    def takes_numbers(self) -> bool:
        """Whether cells that are numbers can be read without their text."""
        return not self.is_id and (self.said.kind == "number" or (not self.said.kind and self.hint not in _NEEDS_TEXT))

    def read_numbers(self, numbers: NDArray[np.float64]) -> ReadColumn:
        rows = self.column.rows
        if self.missing or not np.isfinite(numbers).all():
            known = np.isfinite(numbers) & ~listed_numbers(numbers, self.missing)
            rows, numbers = (rows, numbers) if known.all() else (rows[known], numbers[known])
        if not self.said.kind and _are_serial_numbers(numbers, self.hint):
            return self.read_values(*distinct_values([(self.column.rows, as_text(self.column.cells))]))
        return self._number(rows, numbers)

    def read_values(self, values: Values) -> ReadColumn:
        kind = self.said.kind
        if self.is_id:
            return self._id(values)
        values = known_values(values, self.column.name, self.missing)
        if not len(values.rows) or kind == "empty":
            return self._empty()
        plain = values.vocabulary.numbers[values.held]
        if (
            self.takes_numbers
            and (kind or not _are_serial_numbers(plain, self.hint, values.counts))
            and self._is_plain(values, plain)
        ):
            return self._number(values.rows, values.by_row(plain))

        contact = find_contact(values.sample, self.hint, len(values.held), len(values.rows))
        if kind:
            return self._as_declared(values, kind, contact)
        if self.said.role == "diversify":
            return self._answers(values)
        if not contact and _are_serial_numbers(plain, self.hint, values.counts):
            # Without a header to say otherwise, ten or eleven digits may well be a phone number.
            contact = "phone" if plain.min() >= 1e9 and plain.max() < 1e12 and self.hint != "id" else None
            return self._text(values, "contact" if contact else "id", contact)
        if contact:
            return self._text(values, "text" if contact == "name" else "contact", contact)
        if self._holds_ids(values):
            return self._text(values, "id")
        return self._answers(values)

    def _is_plain(self, values: Values, plain: NDArray[np.float64]) -> bool:
        """Whether all are numbers as programs write them, and none of their points could mark thousands."""
        if np.isnan(plain).any():
            return False
        either_way = values.vocabulary.either_way[values.held]
        if not either_way.any() or (plain[~either_way] % 1).any():
            return True
        return self.context.decimal == "." or (self.context.decimal is None and bool((plain[either_way] % 1).all()))

    def _answers(self, values: Values) -> ReadColumn:
        sample = values.sample
        if is_boolean(values):
            return read_boolean(self._new("boolean"), values)
        if 2 * sum(map(looks_like_date, sample)) > len(sample) and (dates := self._dates(values)):
            return dates
        coded = self.hint in ("id", "code", "postcode") or any(
            re.fullmatch(r"0\d+|\d\d?(,\d\d?){2,}", text) for text in sample
        )
        if not coded and 2 * sum(map(looks_like_number, sample)) >= len(sample) and (numbers := self._numbers(values)):
            return numbers
        listed = self.column.cells.dtype == pl.List
        if not self.column.order and (separator := find_separator(sample, certain=listed)):
            return read_options(self._new("multi"), values, separator, self.said.order)
        if not (self.column.order or self.said.order or self.said.role == "diversify") and is_free_text(
            values, self.hint
        ):
            return self._text(values, "text")
        return read_category(self._new("category"), values, self.said.order or self.column.order)

    def _as_declared(self, values: Values, kind: Kind, contact: Contact | None) -> ReadColumn:
        if kind == "category":
            return read_category(self._new(kind), values, self.said.order or self.column.order)
        if kind == "multi":
            separator = find_separator(values.sample, certain=True)
            assert separator is not None
            return read_options(self._new(kind), values, separator, self.said.order)
        if kind == "boolean":
            if len(values.held) == 1 and self.column.name.endswith(f": {values.sample[0]}"):  # a tick box
                return read_category(self._new("category"), values, ())
            return read_boolean(self._new(kind), self._readable(values, truth_values(values), "yes or no")[0])
        if kind in ("number", "date"):
            column = self._numbers(values) if kind == "number" else self._dates(values)
            assert column is not None
            return column
        return self._text(values, kind, contact)

    def _holds_ids(self, values: Values) -> bool:
        distinct, people = len(values.held), len(values.rows)
        if self.hint == "id":
            few = distinct <= SCALE_POINTS and distinct < people
            coded = any(character.isdigit() for text in values.sample for character in text)
            return not few and (coded or 2 * distinct > people) and (distinct > 60 or 4 * distinct > people)
        if distinct < 20 or distinct < 0.95 * people:
            return False
        return all(
            re.fullmatch(r"0\d+|\d{16,}|(?=.*\d)(?=.*[A-Za-z])[\w-]+", text) and not looks_like_date(text)
            for text in values.sample
        ) and not all(map(_is_exponent, values.sample))

    def _numbers(self, values: Values) -> ReadColumn | None:
        """None where too many cells are words, as in 1, 2, 3, "4 or more"."""
        parsed, doubt = parse_numbers(values.texts, self.context.decimal)
        numbers = parsed.to_numpy()
        read = ~np.isnan(numbers)
        if not read.all() and not self.said.kind:
            share = values.counts[read].sum() / len(values.rows)
            quantity = read.sum() > SCALE_POINTS or (numbers[read] % 1).any() or values.counts[read].max(initial=2) == 1
            if share < 0.7 or not quantity:
                return None
        if doubt:
            mark = "," if "," in doubt else "."
            self._warn(
                f"{quoted(doubt)} could have a decimal mark or a thousands mark, and was read with a "
                f'{"thousands comma" if mark == "," else "decimal point"}. Set `decimal` to "." or "," to say which.'
            )
        values, numbers = self._readable(values, numbers, "a number")
        known = ~listed_numbers(numbers, self.missing)
        values = values.only(known)
        return self._number(values.rows, values.by_row(numbers[known]))

    def _dates(self, values: Values) -> ReadColumn | None:
        order: Any = shown_order(values.texts)
        if order in ("open", "mixed"):
            order = self.context.grouping.dates or (self.context.date_order if order == "open" else None) or order
        lifelong = _LIFE_EVENT.search(self.column.name) is not None
        days = parse_dates(values.texts, "month_first" if order == "month_first" else "day_first", past=lifelong)
        if order in ("open", "mixed"):
            if self._bookkeeping and not self.said.kind and self.said.role != "diversify":
                return self._text(values, "text")
            example = quoted(min(filter(looks_like_date, values.sample), default=""))
            doubt = f'Dates such as {example} could have the day or the month first. Set `dates` to "day_first" or "month_first"'
            if self.said.kind or self.said.role == "diversify":
                raise InputError.from_problems(
                    self.context.profiles.source, [Problem(f"{doubt}.", column=self.column.name)]
                )
            self._warn(f"{doubt} to diversify on them.")
            return replace(self._text(values, "text"), reason="dates in an unknown order")
        if not self.said.kind and values.counts[~np.isnan(days)].sum() < 0.7 * len(values.rows):
            return None
        values, days = self._readable(values, days, "a date")
        timed = not lifelong and len(np.unique(np.round(days % 1 * 1440))) > min(len(days) / 2, 24) and (days % 1).any()
        return self._new("date", values.rows, "timestamp" if timed else "", numbers=values.by_row(days))

    def _readable(
        self, values: Values, parsed: NDArray[np.float64], expected: str
    ) -> tuple[Values, NDArray[np.float64]]:
        """Without the cells that could not be parsed, which are reported."""
        read = ~np.isnan(parsed)
        if read.all():
            return values, parsed
        unread = values.only(~read)
        numbers = self.context.profiles.row_numbers.gather(unread.rows[:PROBLEMS_SHOWN]).to_list()
        first = quoted(values.vocabulary.texts[int(unread.cells[0])])
        if not read.any():
            raise ConfigurationError(
                f"Column {self.column.name!r} cannot have the kind {self.said.kind}: no cell is {expected}. "
                f"Row {numbers[0]} holds {first}."
            )
        message = f"{first} is not {expected}, so it counts as unknown."
        if len(numbers) > 1:
            more = f" and {len(unread.rows) - len(numbers):,} more" if len(unread.rows) > len(numbers) else ""
            message += f" The same goes for row {', '.join(map(str, numbers[1:]))}{more}."
        self._warn(f"{message} Correct such cells, or list them under `missing`.", numbers[0])
        return values.only(read), parsed[read]

    def _number(self, rows: NDArray[np.uint32], numbers: NDArray[np.float64]) -> ReadColumn:
        if not len(rows):
            return self._empty()
        reason = ""
        if self.hint == "survey weight" or (self.hint == "weight" and _average_one(numbers)):
            reason = "survey weight"
        elif self.hint == "time" and numbers.min() > 3e8:
            reason = "timestamp"
        return self._new("number", rows, reason, numbers=numbers)

    def _id(self, values: Values) -> ReadColumn:
        contact = find_contact(values.sample, "id", len(values.held), len(values.rows))
        contact = "email" if values.texts.str.contains(r"[^@\s]@[^@\s]+\.").any() else contact
        contact = contact or find_contact(values.sample, self.hint or "id", len(values.held), len(values.rows))
        return self._new("id", values.rows, "id", texts=self.context.profiles.ids.gather(values.rows), contact=contact)

    def _text(self, values: Values, kind: Kind, contact: Contact | None = None) -> ReadColumn:
        texts = values.vocabulary.texts.gather(values.cells)
        if self.column.cells.dtype == pl.List:
            texts = texts.str.strip_chars(LIST_SEPARATOR).str.replace_all(LIST_SEPARATOR, "; ")
        reason = REASONS[contact] if contact else {"text": "free text", "contact": "contact details"}.get(kind, kind)
        return self._new(kind, values.rows, reason, texts=texts, contact=contact)

    def _empty(self) -> ReadColumn:
        return self._new("empty", self.column.rows[:0], "no values", texts=pl.Series(dtype=pl.String))

    @property
    def _bookkeeping(self) -> bool:
        return self.hint == "bookkeeping" or (self.hint == "export" and self.context.is_survey_export)

    def _new(self, kind: Kind, rows: NDArray[np.uint32] | None = None, reason: str = "", **values: Any) -> ReadColumn:
        """A column of `kind`, with the role that follows. A `reason` keeps it from being diversified on."""
        if self._bookkeeping and kind not in ("contact", "empty") and not self.is_id:
            reason = "export bookkeeping"
        role: Role = "contact" if kind == "contact" or values.get("contact") else "keep" if reason else "diversify"
        role = "id" if self.is_id else self.said.role or role
        if role == "diversify" and kind not in GROUPED_KINDS:
            if kind != "empty":
                raise ConfigurationError(
                    f'Column {self.column.name!r} has the kind {kind}, which gives no groups. Give it the kind "category".'
                )
            role = "keep"
        reason = "" if role == "diversify" else reason or "set in the grouping"
        label = self.said.label or clean_label(self.column.label or self.column.name)
        rows = self.column.rows if rows is None else rows
        return ReadColumn(self.column.name, label, kind, role, rows, reason=reason, **values)

    def _warn(self, message: str, row: int | None = None) -> None:
        self.context.warnings.append(Problem(message, row, self.column.name))


def _is_exponent(text: str) -> bool:
    return re.fullmatch(r"\d+[eE]-?\d{1,2}", text) is not None


def _are_serial_numbers(numbers: NDArray[np.float64], hint: Hint | None, counts: NDArray[Any] | None = None) -> bool:
    """Whether numbers name people: long ones of one length that hardly repeat, or a count of the rows."""
    if not len(numbers) or numbers[0] % 1 or hint in ("time", "bookkeeping"):
        return False
    people = len(numbers) if counts is None else counts.sum()
    low, high = numbers.min(), numbers.max()
    long = low >= 1e9 and high < 10 * low
    counted = low in (0, 1) and high - low + 1 == people >= 30
    if not (long or counted) or (numbers % 1).any() or not (numbers % 1000).any():
        return False
    return len(np.unique(numbers)) >= (1 if counted else 0.9) * people


def _average_one(numbers: NDArray[np.float64]) -> bool:
    """Survey weights are scaled to average about 1. Nobody's body weight is, in any unit."""
    return bool(numbers.min() >= 0 and numbers.max() > 1 and 0.5 <= numbers.mean() <= 2 and (numbers % 1).any())
