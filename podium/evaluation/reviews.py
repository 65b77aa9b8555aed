"""The opinion metrics of section 8.2: how well a panel's reviews of an item stand for all its reviews."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from podium.evaluation.metrics import Measured, cd_sim
from podium.grouping.index import Mask

TOPICS = 20
MOST_RATING_VALUES = 21  # a finer scale is cut into equal steps
STEPS = 10


class Scale(NamedTuple):
    edges: NDArray[np.float64]
    """Between one possible rating and the next."""
    middle: float
    """A review above it praises, and one below it criticises."""

    @classmethod
    def of(cls, ratings: pl.Series) -> "Scale":
        values = ratings.unique().sort().to_numpy()
        edges = values[1:] if len(values) <= MOST_RATING_VALUES else np.linspace(values[0], values[-1], STEPS + 1)[1:-1]
        return cls(edges, float(values[0] + values[-1]) / 2)


def topic_mentions(reviews: pl.DataFrame) -> pl.DataFrame:
    """`item`, `topic` and `user` for each mention of one of an item's topics.

    Its topics are the words in two or more of its reviews with the highest tf-idf among all of `reviews`.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = pl.col("text").str.to_lowercase().str.extract_all(r"\p{L}[\p{L}\p{M}]{2,}").list.unique()
    mentions = reviews.select("item", "user", topic=words).explode("topic").drop_nulls()
    mentions = mentions.filter(~pl.col("topic").is_in(list(ENGLISH_STOP_WORDS)))
    rarity = 1 + (reviews["text"].count() / pl.col("len").sum().over("topic")).log()
    counted = mentions.group_by("item", "topic").len().with_columns(weight=pl.col("len") * rarity)
    ranked = counted.filter(pl.col("len") > 1).sort("weight", "topic", descending=[True, False])
    return mentions.join(ranked.group_by("item").head(TOPICS), on=["item", "topic"], how="semi")


class Reviews:
    """One item's reviews, one for each person, in the order of the people's numbers."""

    def __init__(self, reviews: pl.DataFrame, scale: Scale, mentions: pl.DataFrame | None = None) -> None:
        self._ratings = reviews["rating"].to_numpy()
        self._values = np.searchsorted(scale.edges, self._ratings, side="right")
        self._everyone = np.bincount(self._values, minlength=len(scale.edges) + 1)
        has_votes = "useful" in reviews and reviews["useful"].count()
        self._useful = reviews["useful"].fill_null(0).to_numpy() if has_votes else None
        self._raised: Mask | None = None
        if mentions is not None and len(mentions):
            raised = np.array([reviews["user"].is_in(own["user"].implode()) for own in mentions.partition_by("topic")])
            self._raised = np.vstack([raised & (self._ratings > scale.middle), raised & (self._ratings < scale.middle)])

    def measure(self, people: Sequence[int]) -> Measured:
        given = np.bincount(self._values[people], minlength=len(self._everyone))
        values = {"rating_similarity": cd_sim(given, self._everyone), "rating_variance": self._ratings[people].var()}
        if self._raised is not None:
            values["topic_coverage"] = self._raised[:, people].any(axis=1).mean()
        if self._useful is not None:
            values["usefulness"] = self._useful[people].sum()
        return {key: float(value) for key, value in values.items()}
