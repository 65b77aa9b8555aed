"""Prices from a micro-blog's accounts: the older and the busier an account, the more it takes to get its attention."""

import polars as pl

from podium.jury.sources import PERSON, Source, handles, read_source, refuse_blanks, refuse_repeats, refuse_rows
from podium.tables.fields import pick_fields
from podium.tables.numbers import read_numbers

FIELDS = {
    "created_at": ["created", "joined", "join date", "registered", "since"],
    "posts": ["tweets", "statuses count", "tweet count", "post count", "activity"],
}
NAMES = ["screen name", "username", "handle"]


def read_accounts(source: Source, warnings: list[str]) -> pl.DataFrame:
    """Columns id and cost. The price, from 0.01 to 1, is the mean of the account's percentiles in age and in posts."""
    table = read_source(source, "The list of accounts", warnings)
    table = pick_fields(table, {"id": PERSON, **FIELDS}, {"alias": NAMES})
    refuse_blanks(table, "id", "created_at")
    refuse_repeats(table, handles(table.cells["id"]), "id")
    posts = read_numbers(table, "posts")
    refuse_rows(table, (posts < 0).fill_null(True), "posts", lambda _: "A count of posts, 0 or more, is needed here.")
    days = _days(table.cells["created_at"])
    refuse_rows(table, days.is_null(), "created_at", lambda cell: f"{cell} is not a date. Write it as 2012-08-27.")
    percentiles = (days.rank(descending=True) + posts.rank()) / (2 * len(posts))
    return table.cells.drop(FIELDS).with_columns(cost=percentiles.round(2).clip(0.01))


def _days(texts: pl.Series) -> pl.Series:
    return texts.str.slice(0, 10).str.to_date("%Y-%m-%d", strict=False)
