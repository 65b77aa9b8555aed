"""The Jury Selection Problem, from inputs to result."""

from typing import TYPE_CHECKING, Any

from podium.config.jury import JuryOptions
from podium.jury.chooser import Chooser
from podium.jury.pool import read_pool
from podium.jury.result import Jury
from podium.jury.sources import Source

if TYPE_CHECKING:
    from podium.grouping.dataset import Dataset


def select_jury(
    candidates: "Source | Dataset | None" = None,
    *,
    answers: Source | None = None,
    truth: Source | None = None,
    retweets: Source | None = None,
    tweets: Source | None = None,
    accounts: Source | None = None,
    **options: Any,
) -> Jury:
    """The jury least likely to be wrong. Each input is a file, a DataFrame or a list of dicts.

    Error rates come from `candidates`, from `answers` (with `truth`, if known), or from `retweets` or `tweets`. Prices
    come from `candidates` or `accounts`. `options` are the keys of `JuryOptions`, such as `budget` and `voting`.
    """
    parsed = JuryOptions.parse(options)
    return Jury(Chooser(read_pool(parsed, candidates, answers, truth, retweets, tweets, accounts), parsed))
