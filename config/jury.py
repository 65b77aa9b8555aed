"""The options of a jury: one model for flags, Python keywords and REST bodies."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from podium.config.schema import GroupNames, Schema, Texts

MOST_SEATS = 50_001

Voting = Literal["majority", "weighted"]
Rows = list[dict[str, Any]]


def _typed_number(given: object) -> object:
    """A number as people type it: $15, 2,50 €, 5%. 1,500 could be either of two numbers, and is left to fail."""
    if isinstance(given, bool):
        raise ValueError("Input should be a number")
    if not isinstance(given, str):
        return given
    text = re.sub(r"^([-+]?\d+),(\d{1,2}%?)$", r"\1.\2", re.sub(r"[\s$€£¥₹]", "", given))
    return f"{text[:-1]}e-2" if text.endswith("%") else text


Money = Annotated[float, Field(ge=0, le=1e15), BeforeValidator(_typed_number)]
Rate = Annotated[float, Field(ge=0, le=1), BeforeValidator(_typed_number)]


class JuryOptions(Schema):
    """Which jury to choose."""

    budget: Money | None = None
    """The most that the jury may cost. Without it, any jury is allowed."""
    target: Rate | None = None
    """Choose the cheapest jury whose error rate is at most this."""
    max_size: int | None = Field(default=None, ge=1, le=MOST_SEATS)
    """The most jurors."""
    method: Literal["best", "paper"] = "best"
    """best searches for the optimum; paper is the published greedy."""
    voting: Voting = "majority"
    """majority gives each juror one vote; weighted gives reliable jurors more."""
    rate_column: str | None = None
    """The candidates' column of error rates, if it is not called error_rate."""
    cost_column: str | None = None
    """The candidates' column of prices, if it is not called cost."""
    must: GroupNames = ()
    """Ask only members of these groups: any within a property, all across properties."""
    must_not: GroupNames = ()
    """Ask no member of these groups."""
    exclude: Texts = ()
    """Ids of people never to ask."""
    direction: Literal["author-first", "retweeter-first"] = "author-first"
    """Who stands first in a row of retweets, where no header says so."""
    ranking: Literal["pagerank", "hits"] = "pagerank"
    """How the accounts of a retweet graph are ranked."""
    best_rate: Rate = 0.1
    """The error rate assumed for the top-ranked account."""
    worst_rate: Rate = 0.5
    """The error rate assumed for the lowest-ranked account."""
    curves: bool = False
    """Add the curves of error against size and against budget to the result."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Decides which tasks of an answer history are held out together."""
    encoding: str | None = None
    """The files' text encoding, where it is not recognised."""
    sheet: str | None = None
    """The sheet to read in a workbook that has several."""

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.best_rate >= self.worst_rate:
            raise ValueError("best_rate must be lower than worst_rate.")
        if self.target is not None and self.method == "paper":
            raise ValueError("The paper method cannot aim at a target. Remove target, or set method to best.")
        return self


class JuryRequest(JuryOptions):
    """The options together with the inputs, each as a list of rows."""

    candidates: Rows | None = None
    """Rows of id, error_rate and optionally cost. Beside answers, retweets or tweets: id and cost."""
    answers: Rows | None = None
    """Past answers, from which error rates are estimated: rows of task, worker, label."""
    truth: Rows | None = None
    """The right answers to past tasks: rows of task, truth. Without them, they are inferred."""
    retweets: Rows | None = None
    """Rows of retweeter, author and optionally count."""
    tweets: Rows | None = None
    """Rows of user and text, from whose "RT @name" chains the retweets are taken."""
    accounts: Rows | None = None
    """Rows of id, created_at, posts, from which prices are derived."""


class VerdictRequest(Schema):
    """A jury and how it voted."""

    jurors: Rows
    """Rows of id and error_rate, such as the jurors of a jury's result."""
    votes: dict[str, str | bool | None]
    """Each juror's answer, by id. A juror who is left out, null or blank has not voted."""
    voting: Voting = "majority"
    """How the votes are counted."""
    calibration: float = Field(default=1, ge=0, le=1)
    """The calibration of a jury's result: the share of the votes' weight that held-out tasks bear out."""
