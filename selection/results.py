"""The shapes of a panel's results, shared by `--json`, `to_dict()` and REST."""

from typing import Any, Literal

from typing_extensions import TypedDict

GroupStatus = Literal["covered", "partial", "missing", "filtered", "ignored"]
GroupOrder = Literal["weight", "size"]


class NamedGroup(TypedDict):
    property: str
    bucket: str
    label: str


class GroupExplanation(NamedGroup):
    """The group and subset-group explanations of Definition 5.1."""

    size: int
    weight: float
    required: float
    """Fractional under mirror."""
    actual: int
    status: GroupStatus
    """filtered: nobody eligible is in it. ignored: it is not in the score."""
    priority: bool


class Person(TypedDict):
    id: str
    name: str


class Member(Person):
    """The user explanation of Definition 5.1."""

    gain: float | None
    """What they added to the score when picked; null under ebs."""
    seat: Literal["picked", "kept", "spare"]
    """spare: nobody added to the score any more, so the seat went by mirror."""
    groups: list[GroupExplanation]
    """Their top 10 by weight."""
    adds: list[NamedGroup]
    """The top 3 that nobody picked before them is in."""


class Coverage(TypedDict):
    covered: int
    total: int


class GroupPage(TypedDict):
    groups: list[GroupExplanation]
    group_count: int
    """On all pages together."""


class QuotaUse(NamedGroup):
    min: int
    max: int
    pool: int
    """Eligible people in the group."""
    actual: int


class PanelResult(GroupPage):
    people: list[Member]
    reserves: list[Person]
    score: float | None
    priority_score: float | None
    bound: float | None
    optimal: bool
    """True only when proved."""
    drift: float
    population: int
    eligible: int
    top_coverage: Coverage
    """Of the 200 scored groups with the most weight that were not filtered out."""
    coverage: Coverage
    """Of all scored groups that were not filtered out."""
    quotas: list[QuotaUse]
    warnings: list[str]


class Relaxation(NamedGroup):
    """One change in the `relaxation` of an infeasible_quotas error."""

    quota: int
    """Its position in the configuration's quotas."""
    limit: Literal["min", "max"]
    old: int
    new: int


class BucketShare(TypedDict):
    bucket: str | None
    """Null for unknown."""
    label: str
    population: int
    population_share: float
    panel: int
    panel_share: float


class Distribution(TypedDict):
    """One property in the population (everyone who passes the filters) and in the panel."""

    property: str
    label: str
    buckets: list[BucketShare]


class Exchange(TypedDict):
    replaces: Person
    cost: float | None
    """The score lost; null under ebs."""
    priority_cost: float | None


class PersonExplanation(Person):
    """Why this person, or why not."""

    selected: bool
    reason: Literal["picked", "kept", "spare", "filtered", "excluded", "earlier", "blocked", "outscored"]
    message: str
    groups: list[GroupExplanation]
    """For a member, the top groups that only they cover; for another, the top uncovered groups that they are in."""
    group_count: int
    score_lost: float | None
    """Without this member."""
    exchange: Exchange | None
    """The best way to seat someone who is not a member."""


class Suggestion(TypedDict):
    """A change of feedback that covers a large missing group, with its measured effect."""

    group: GroupExplanation
    message: str
    change: dict[str, Any]
    """Configuration keys and their new values."""
    joined: list[Person]
    left: list[Person]
    groups_gained: int
    groups_lost: int
    score_change: float | None
    """By the present configuration's score."""
    drift_change: float


class SizePoint(TypedDict):
    size: int
    top_coverage: float
    coverage: float
    drift: float


class Spread(TypedDict):
    panel: float
    mean: float
    low: float
    high: float
    """low and high are the 5th and 95th percentiles of the draws."""


class RandomComparison(TypedDict):
    draws: int
    top_coverage: Spread
    coverage: Spread
    drift: Spread


class Grid(TypedDict):
    """Which members are in which groups."""

    people: list[Person]
    groups: list[GroupExplanation]
    members: list[list[int]]
    """For each group, positions in `people`."""
