"""Each person's scores in each category (section 8.1). Every rating counts as one visit.

- `avgRating`: their mean rating in the category, over their mean rating.
- `visitFreq`: the share of their ratings that are in the category.
- `enthusiasm`: the share of their rating points that went to the category.

Someone whose ratings are all 0 rated everything alike: avgRating is 1, and enthusiasm equals visitFreq.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from podium.grouping.sparse import Cells

SCORES = ("avgRating", "visitFreq", "enthusiasm")


class Part(NamedTuple):
    ratings: pl.DataFrame
    """All the ratings of some people: `user`, `item` (a number, null without a category) and `rating`."""
    categories: pl.DataFrame
    """`item` and `category`, both numbers."""
    zero: float
    """The rating that is worth no points."""
    scale: float
    """Points are whole numbers, so that their sums do not depend on the order of the rows."""


def score_part(part: Part) -> tuple[pl.Series, Cells]:
    """The part's people, and their `SCORES` by category. The cells' rows count among these people."""
    people = part.ratings["user"].unique().sort()
    points = ((pl.col("rating") - part.zero) * part.scale).round().cast(pl.Int64)
    person = pl.col("user").replace_strict(people, pl.int_range(len(people), dtype=pl.UInt32, eager=True))
    ratings = part.ratings.select("item", person=person, points=points)
    totals = ratings.group_by("person").agg(pl.len(), pl.col("points").sum()).sort("person")
    pair = pl.col("person").cast(pl.UInt64) * 2**32 + pl.col("category")
    sums = (
        ratings.lazy()
        .join(part.categories.lazy(), on="item")
        .group_by(pair.alias("pair"))
        .agg(pl.len(), pl.col("points").sum())
        .collect()
        .sort("pair")
    )
    pairs = sums["pair"].to_numpy()
    rows, categories = (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)
    frequency = sums["len"].to_numpy() / totals["len"].to_numpy()[rows]
    all_points = totals["points"].to_numpy()[rows]
    enthusiasm = np.divide(sums["points"].to_numpy(), all_points, out=frequency.copy(), where=all_points > 0)
    # Rounding makes equal fractions equal floats, which no edge can then part.
    return people, Cells(categories, rows, [(enthusiasm / frequency).round(12), frequency, enthusiasm])
