"""The shapes of a jury's results, shared by `--json`, `to_dict()` and REST."""

from typing import Literal

from typing_extensions import TypedDict

from podium.config.jury import Voting

Basis = Literal["independent", "held_out", "assumed"]


class Juror(TypedDict):
    id: str
    error_rate: float
    cost: float
    weight: float
    """1 under majority voting, else log((1 − rate) / rate). A negative weight counts the vote for the other side."""
    answers: int | None
    """How many past answers the rate rests on."""


class CurvePoint(TypedDict):
    size: int
    cost: float
    error_rate: float
    log10_error_rate: float | None
    """Exact where error_rate is too small for a float; null when the error rate is truly 0."""
    basis: Basis


class BudgetPoint(CurvePoint):
    budget: float


class Curves(TypedDict):
    by_size: list[CurvePoint]
    """The most reliable jurors, whatever they cost, by how many are asked."""
    by_budget: list[BudgetPoint]
    """From the cheapest candidate's price to where more money stops helping. Empty when everyone is free."""


class HeldOut(TypedDict):
    tasks: int
    low: float
    """The lower end of the error rate's 95% interval."""
    high: float
    independent_error_rate: float
    """What the formula for independent jurors would have claimed."""
    truth: Literal["given", "inferred"]


class JuryResult(TypedDict):
    jurors: list[Juror]
    """The most reliable first."""
    error_rate: float
    log10_error_rate: float | None
    cost: float
    optimal: bool
    """True only when it is proved that no allowed jury is better."""
    basis: Basis
    explanation: str
    """Where the error rate comes from, in a few sentences for people."""
    held_out: HeldOut | None
    rounding_error: float
    """Large weighted juries only: the exact error rate differs by at most this share of error_rate."""
    calibration: float
    """Pass this on when asking for a verdict. Below 1 where held-out tasks show that jurors err together."""
    voting: Voting
    method: Literal["best", "paper"]
    budget: float | None
    candidates: int
    """How many candidates there were to choose from."""
    curves: Curves | None
    warnings: list[str]


class Tally(TypedDict):
    answer: str
    votes: int
    weight: float


class Verdict(TypedDict):
    decision: str | None
    """Null when the votes tie or nobody has voted."""
    confidence: float | None
    """The chance that the decision is right, if both answers were equally likely beforehand."""
    tie: bool
    settled: bool
    """True when the missing votes cannot change the decision."""
    tally: list[Tally]
    missing: list[str]
    """The ids of the jurors who have not voted."""
    explanation: str
