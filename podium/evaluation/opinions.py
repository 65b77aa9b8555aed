"""Simulated opinion procurement: hide an item, select among its reviewers, then read what they said about it."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from podium.config.evaluation import EvaluationOptions, Method
from podium.evaluation.baselines import strata_properties
from podium.evaluation.methods import LABELS, Contest
from podium.evaluation.metrics import OPINION, Measured, by_metric, confidence
from podium.evaluation.results import Opinions, OpinionScores
from podium.evaluation.reviews import Reviews, Scale, topic_mentions
from podium.evaluation.subsets import carried_over, without_item
from podium.progress import Progress
from podium.selection.instance import Instance

REVIEWERS_A_SEAT = 2  # with fewer, all methods pick much the same people
LEAST_ITEMS = 2  # for a confidence interval


def compare_opinions(
    instance: Instance,
    options: EvaluationOptions,
    methods: Sequence[Method],
    ratings: pl.DataFrame,
    categories: pl.DataFrame,
    progress: Progress,
) -> Opinions | None:
    """None where too few items are well reviewed."""
    dataset, scale = instance.dataset, Scale.of(ratings["rating"])
    reviews = _well_reviewed(ratings, dataset.ids.gather(instance.eligible), options)
    mentions = topic_mentions(reviews) if "text" in reviews else None
    items = reviews.sort("item").partition_by("item")
    measured: dict[Method, list[Measured]] = {method: [] for method in methods}
    strata, sizes = strata_properties(instance.index, options.strata), []
    for number, own in enumerate(items):
        progress("Holding out items", number / len(items))
        item = own["item"][0]
        reviewers = without_item(dataset, dataset.find(own["user"]), ratings, categories, item)
        if (held_out := carried_over(instance, reviewers, instance.size)) is None:
            continue
        said = Reviews(
            own[np.argsort(reviewers.find(own["user"]))],
            scale,
            None if mentions is None else mentions.filter(item=item),
        )
        known = [name for name in strata if name in reviewers.index.property_numbers]
        contest = Contest(held_out, options.changed(strata=known, methods=()), runs=1, round_number=number + 1)
        for method in methods:
            runs = by_metric([said.measure(people) for people in contest.panels(method)])
            measured[method].append({key: float(np.mean(values)) for key, values in runs.items()})
        sizes.append(len(own))
    if len(sizes) < LEAST_ITEMS:
        return None
    podium = by_metric(measured["podium"])
    return {
        "items": len(sizes),
        "mean_reviews": float(np.mean(sizes)),
        "metrics": [metric for metric in OPINION if len(podium.get(metric["key"], ())) >= LEAST_ITEMS],
        "methods": {method: _scores(method, by_metric(measured[method]), podium) for method in methods},
    }


def _well_reviewed(ratings: pl.DataFrame, eligible: pl.Series, options: EvaluationOptions) -> pl.DataFrame:
    """The eligible people's reviews of the items that most of them reviewed. Of a person's several, the last counts."""
    reviews = ratings.filter(pl.col("user").is_in(eligible.implode()))
    counts = reviews.group_by("item").agg(pl.col("user").n_unique())
    counts = counts.filter(pl.col("user") >= REVIEWERS_A_SEAT * options.size)
    chosen = counts.sort("user", "item", descending=[True, False])["item"].head(options.held_out)
    return reviews.filter(pl.col("item").is_in(chosen.implode())).unique(["item", "user"], keep="last")


def _scores(method: Method, values: dict[str, list[float]], podium: dict[str, list[float]]) -> OpinionScores:
    most = {metric["key"]: 1.0 if metric["format"] == "share" else np.inf for metric in OPINION}
    spread = {key: confidence(own, min(0.0, *own), most[key]) for key, own in values.items() if len(own) >= LEAST_ITEMS}
    means = {key: own["mean"] for key, own in spread.items()}
    return {
        "label": LABELS[method],
        "rating_similarity": means.get("rating_similarity"),
        "rating_variance": means.get("rating_variance"),
        "topic_coverage": means.get("topic_coverage"),
        "usefulness": means.get("usefulness"),
        "spread": spread,
        "podium_lead": {key: confidence(np.subtract(podium[key], values[key]).tolist()) for key in spread},
    }
