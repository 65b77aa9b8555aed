"""Candidates with their error rates and prices, from a list of them or from a dataset's people."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from podium.config.jury import JuryOptions
from podium.errors import ConfigurationError, InputError
from podium.grouping.dataset import Dataset
from podium.grouping.filters import apply_filters
from podium.grouping.load import DEMO, load
from podium.jury.sources import PERSON, read_source, refuse_blanks, refuse_repeats, refuse_rows
from podium.tables.cells import fold
from podium.tables.fields import pick_fields
from podium.tables.numbers import read_numbers
from podium.tables.read import TableSource
from podium.tables.table import Table

RATE = ["error rate", "error", "individual error rate", "error probability", "epsilon", "ε"]
COST = ["cost", "price", "fee", "pay", "payment", "requirement", "cost per call", "price per call"]
COST += [f"{word} {currency}" for word in COST[:3] for currency in ("usd", "eur", "gbp")]


def read_candidates(
    source: TableSource | Dataset, options: JuryOptions, rated: bool, warnings: list[str]
) -> pl.DataFrame:
    """Columns id, cost if there are prices, and error_rate if `rated`."""
    is_folder = isinstance(source, str | os.PathLike) and (Path(source).is_dir() or source == DEMO)
    names_columns = options.must or options.must_not or options.rate_column or options.cost_column
    if isinstance(source, Dataset) or is_folder or names_columns:
        return _people(load(source), options, rated, warnings)
    table = read_source(source, "The list of candidates", warnings)
    listed = listed_jurors(table, rated=rated, priced=True)
    if options.budget is not None and "cost" not in listed and table.cells.width > 2 and rated:
        raise InputError(
            f"{table.source} has no prices to hold against the budget. "
            "Give them in a column named 'cost', or name it as cost_column."
        )
    return listed


def listed_jurors(table: Table, *, rated: bool, priced: bool) -> pl.DataFrame:
    in_percent = any("%" in header and fold(header) in map(fold, RATE) for header in table.cells.columns)
    required = {"id": PERSON, "error_rate": RATE} if rated else {"id": PERSON}
    table = pick_fields(table, required, {"cost": COST} if priced else {})
    refuse_blanks(table, "id")
    refuse_repeats(table, table.cells["id"], "id")
    listed = table.cells.select("id")
    if rated:
        rates = read_numbers(table, "error_rate")
        if in_percent:
            rates = rates.zip_with(table.cells["error_rate"].str.ends_with("%"), (rates / 100).round_sig_figs(15))
        refuse_rows(table, rates.is_null(), "error_rate", lambda _: "The error rate is missing. Fill it in.")
        refuse_rows(table, ~rates.is_between(0, 1), "error_rate", _not_a_rate)
        listed = listed.with_columns(error_rate=rates)
    if "cost" in table.cells and table.cells["cost"].count():
        table = replace(table, cells=table.cells.with_columns(pl.col("cost").str.replace("(?i)^free$", "0")))
        costs = read_numbers(table, "cost")
        refuse_rows(table, costs.is_null(), "cost", lambda _: "The price is missing. Write 0 for a free juror.")
        refuse_rows(table, ~costs.is_between(0, 1e15), "cost", _not_a_price)
        listed = listed.with_columns(cost=costs)
    return listed


def _not_a_rate(cell: str) -> str:
    return f"{cell} is not an error rate from 0 to 1. Write one in five as 0.2 or 20%."


def _not_a_price(cell: str) -> str:
    return f"{cell} is not a price. A price cannot be negative or above 1e15. Write 0 for a free juror."


def _people(dataset: Dataset, options: JuryOptions, rated: bool, warnings: list[str]) -> pl.DataFrame:
    filtered = apply_filters(dataset, options.must, options.must_not)
    if not filtered.eligible.any():
        raise ConfigurationError(f"Nobody is left to ask: {filtered.account()}. Remove a filter.")
    names = {fold(column.name): column.name for column in dataset.columns}
    rate_column = options.rate_column or next((names[fold(name)] for name in RATE if fold(name) in names), None)
    cost_column = options.cost_column or next((names[fold(name)] for name in COST if fold(name) in names), None)
    if rated and not rate_column:
        raise ConfigurationError("Name the column that holds the people's error rates as rate_column.")
    if options.budget is not None and rated and not cost_column:
        raise ConfigurationError("A budget needs prices. Name the column that holds them as cost_column.")

    people = pl.DataFrame({"id": dataset.ids})
    wanted = [("error_rate", rate_column if rated else None, 1, _not_a_rate), ("cost", cost_column, 1e15, _not_a_price)]
    for field, column, highest, complaint in wanted:
        if column:
            values = dataset.numbers(column)
            if len(faulty := np.flatnonzero(filtered.eligible & ((values < 0) | (values > highest)))):
                person = int(faulty[0])
                raise InputError(
                    f"Person {dataset.ids[person]!r}, column {column!r}: {complaint(f'{values[person]:g}')}"
                )
            people = people.with_columns(pl.Series(field, values, nan_to_null=True))
    people = people.filter(pl.Series(filtered.eligible))
    known = people.drop_nulls()
    needed = " or ".join(repr(column) for _, column, _, _ in wanted if column)
    if not known.height:
        raise InputError(f"Every eligible person lacks a number in {needed}.")
    if unknown := people.height - known.height:
        warnings.append(f"{unknown:,} of {people.height:,} people lack a number in {needed}, and were left out.")
    return known
