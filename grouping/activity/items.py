"""Reading the categories of rated items."""

import polars as pl

from podium.errors import InputError
from podium.grouping.activity.ratings import ITEM_SPELLINGS
from podium.grouping.activity.taxonomy import read_taxonomy
from podium.tables.cells import MISSING_MARKERS
from podium.tables.fields import pick_fields
from podium.tables.read import TableSource, read_table

_FIELDS = {
    "item": [*ITEM_SPELLINGS, "id"],
    "category": ["categories", "cuisine", "genres", "genre", "cuisines", "rcuisine", "tags", "tag", "type"],
}
_NO_CATEGORY = ["(no genres listed)"]  # as MovieLens writes it


def read_items(
    source: TableSource, taxonomy: TableSource | None = None, *, encoding: str | None = None
) -> pl.DataFrame:
    """Each `item` and `category` once, with every ancestor that the taxonomy gives a category."""
    table = pick_fields(read_table(source, encoding=encoding), _FIELDS)
    pairs = table.cells.drop_nulls()
    category = pl.col("category")
    if separator := _separator(pairs):
        pairs = pairs.with_columns(category.str.split(separator)).explode("category")
    pairs = pairs.with_columns(category.str.replace_all(r"\s+", " ").str.strip_chars(" []'\""))
    folded = category.str.to_lowercase()
    pairs = pairs.filter(~folded.is_in([*MISSING_MARKERS, *_NO_CATEGORY, ""]))
    if pairs.is_empty():
        raise InputError(f"{table.source} gives no item a category.")
    # Of the spellings that differ only in case, the commonest stands for all.
    spellings = pairs.group_by("category").len().sort("len", "category", descending=[True, False])
    spellings = spellings.select("category", name=category.first().over(folded))
    if taxonomy is not None:
        tree = read_taxonomy(taxonomy, encoding=encoding)
        lineages = [tree.lineage(name) for name in spellings["name"]]
        if not any(tree.knows(name) for name in spellings["name"]):
            raise InputError(
                f"{tree.source} names none of the categories in {table.source}, such as {spellings['name'][0]!r}."
            )
        spellings = spellings.with_columns(name=pl.Series(lineages, dtype=pl.List(pl.String))).explode("name")
    return pairs.join(spellings, on="category").select("item", category="name").unique().sort("item", "category")


def _separator(pairs: pl.DataFrame) -> str | None:
    """A table with a row for each of an item's categories lists none, so its commas belong to the names."""
    for mark in "|;":
        if pairs["category"].str.contains(mark, literal=True).any():
            return mark
    distinct = pairs.unique()
    return "," if distinct["item"].n_unique() == len(distinct) else None
