"""Each metric on a case small enough to work out on paper."""

from itertools import combinations

import polars as pl
import pytest

from podium.evaluation.intrinsic import Yardstick
from podium.evaluation.metrics import cd_sim, confidence, percentiles
from podium.evaluation.reviews import Reviews, Scale, topic_mentions
from tests.evaluation.cases import SIX, crowd, instance_of


def measure(ids, top=200, **options):
    instance = instance_of(SIX, size=len(ids), **options)
    return Yardstick(instance, top).measure(instance.dataset.find(ids).tolist())


def test_example_8_2():
    assert cd_sim([0.4, 0.5, 0.1], [0.23, 0.4, 0.37]) == pytest.approx(0.7568, abs=5e-5)


def test_cd_sim_taxes_only_what_is_missing():
    assert cd_sim([2, 4], [10, 20]) == 1
    assert cd_sim([1, 0], [1, 1]) == 0.5
    assert cd_sim([0, 0], [1, 1]) == 0
    assert cd_sim([1, 0, 0], [1, 1, 0]) == pytest.approx(2 / 3)


def test_score_adds_the_sizes_of_the_covered_groups():
    assert measure("df")["score"] == 4 + 1 + 2 + 5
    assert measure("df", weights="iden")["score"] == 4
    assert measure("df", priority="home")["score"] == 1 + 5
    assert "score" not in measure("df", weights="ebs")


def test_top_k_coverage():
    assert measure("df", top=3)["top_k_coverage"] == pytest.approx(2 / 3)  # tea and north, but not cat
    assert measure("df")["top_k_coverage"] == pytest.approx(4 / 6)


def test_intersected_coverage():
    # Of tea, north and cat, the pairs tea-north and tea-cat have three people. north-cat has two, and does not count.
    assert [measure(ids, top=3)["intersected_coverage"] for ids in ("df", "cd", "a")] == [0, 0.5, 1]
    assert "intersected_coverage" not in measure("a", top=2)


def test_distribution_similarity():
    # a and c: home lacks south, drink lacks coffee, and pet has 1/2 for cat's 3/4. Each property has two groups.
    assert measure("ac")["distribution_similarity"] == pytest.approx((1 / 2 + 1 / 2 + (1 - 1 / 6)) / 3)


def test_feedback_coverage():
    assert measure("df", priority=["pet=dog", "home=south", "drink"])["feedback_coverage"] == 3 / 4
    assert "feedback_coverage" not in measure("df")


def test_drift():
    # a and c are off by 2/6 in home and 1/6 in drink. In pet they lack the 2/6 who are unknown.
    assert measure("ac")["drift"] == pytest.approx((2 / 6 + 1 / 6 + 2 / 6) / 3)


def test_filters_and_ignored_groups_narrow_what_is_measured():
    values = measure("f", must="home=south", ignore="drink")  # south and cat are left
    assert (values["top_k_coverage"], values["intersected_coverage"], values["distribution_similarity"]) == (
        0.5,
        0,
        0.5,
    )


def test_coverage_agrees_with_sets():
    people = crowd(150)
    instance = instance_of(people, size=2)
    members = [
        {row["id"] for row in people if row.get(owner.name) == bucket.key}
        for owner, bucket in instance.index.descriptions
    ]
    top = members[:30]
    large = [a & b for a, b in combinations(top, 2) if len(a & b) >= len(top[-1])]
    yardstick = Yardstick(instance, top=30)
    for at in range(0, 150, 7):
        ids = {f"person{at}", f"person{149 - at}"}
        values = yardstick.measure(instance.dataset.find(ids).tolist())
        assert values["top_k_coverage"] == pytest.approx(sum(bool(ids & group) for group in top) / 30)
        assert values["intersected_coverage"] == pytest.approx(sum(bool(ids & both) for both in large) / len(large))


REVIEWS = pl.DataFrame(
    {
        "user": list("abcde"),
        "item": "inn",
        "rating": [5.0, 5.0, 1.0, 3.0, 1.0],
        "text": ["The Fries, the fries!", "Seaside", "the fries were cold", "seaside and fries", None],
        "useful": [2.0, None, 7.0, 1.0, 0.0],
    }
)


def test_opinion_metrics():
    reviews = Reviews(REVIEWS, Scale.of(pl.Series([1.0, 2, 3, 4, 5])), topic_mentions(REVIEWS))
    # a and c lack the one rating of 3, of five possible ratings. They praise and criticise fries, but not the seaside.
    expected = {"rating_similarity": 4 / 5, "rating_variance": 4, "topic_coverage": 2 / 4, "usefulness": 9}
    assert reviews.measure([0, 2]) == pytest.approx(expected)
    # b and d lack the ratings of 1. d's rating is the middle one, so only b's praise of the seaside counts.
    expected = {"rating_similarity": 4 / 5, "rating_variance": 1, "topic_coverage": 1 / 4, "usefulness": 1}
    assert reviews.measure([1, 3]) == pytest.approx(expected)


def test_topics_are_an_items_own_words(monkeypatch):
    monkeypatch.setattr("podium.evaluation.reviews.TOPICS", 1)
    texts = ["food terrace", "food terrace", "food café", "food café"]
    reviews = pl.DataFrame({"user": list("abab"), "item": ["inn", "inn", "bar", "bar"], "text": texts})
    assert set(topic_mentions(reviews).select("item", "topic").rows()) == {("inn", "terrace"), ("bar", "café")}


def test_a_fine_scale_is_cut_into_steps():
    assert Scale.of(pl.Series(range(101)).cast(pl.Float64)).edges.tolist() == list(range(10, 100, 10))


def test_spreads():
    assert percentiles(list(range(101))) == {"mean": 50, "low": 5, "high": 95}
    margin = 4.303 / 3**0.5  # Student's table, for two degrees of freedom
    assert confidence([1, 2, 3]) == pytest.approx({"mean": 2, "low": 2 - margin, "high": 2 + margin}, abs=1e-3)
    assert confidence([0, 1], 0, 1) == {"mean": 0.5, "low": 0, "high": 1}
