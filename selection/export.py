"""A panel as a table of its people's original columns, and the ids in such a table."""

import polars as pl

from podium.grouping.dataset import Dataset
from podium.tables.fields import pick_fields
from podium.tables.read import TableSource, read_table


def panel_table(dataset: Dataset, members: list[int], reserves: list[int]) -> pl.DataFrame:
    """Reserves follow the members, numbered in a column of their own."""
    people = [*members, *reserves]
    table = dataset.rows(people)
    if dataset.id_column not in table.columns:
        table = pl.DataFrame([dataset.ids.gather(people).alias(_added(dataset, "id")), *table])
    if reserves:
        ranks = [None] * len(members) + list(range(1, len(reserves) + 1))
        table = table.with_columns(pl.Series(_added(dataset, "reserve"), ranks, dtype=pl.Int64))
    return table


def read_member_ids(dataset: Dataset, source: TableSource) -> list[str]:
    """The ids in an exported panel, without its reserves, or in any table that has the dataset's id column."""
    id_column, reserve = dataset.id_column or _added(dataset, "id"), _added(dataset, "reserve")
    cells = pick_fields(read_table(source), required={id_column: ["id"]}, optional={reserve: []}).cells
    members = cells.filter(pl.col(reserve).is_null()) if reserve in cells.columns else cells
    ids = members[id_column].drop_nulls()
    # A CSV file has an apostrophe before an id that Excel would run, such as @ann or a phone number.
    return ids.zip_with(pl.Series(dataset.look_up(ids) >= 0), ids.str.strip_prefix("'")).to_list()


def _added(dataset: Dataset, name: str) -> str:
    """A header that the dataset does not use."""
    while any(column.name.casefold() == name for column in dataset.columns):
        name = f"podium {name}"
    return name
