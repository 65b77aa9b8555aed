"""One pool's best jury for any limits: by the formula, or on held-out tasks where the answer history allows."""

import math
from typing import NamedTuple

import numpy as np

from podium.config.jury import MOST_SEATS, JuryOptions
from podium.errors import ConfigurationError
from podium.jury.arrays import TIE, Integers
from podium.jury.held_out import LEAST_TASKS, Measured, Trials
from podium.jury.money import Prices
from podium.jury.pool import Pool
from podium.jury.search import BRIEF, THOROUGH, Choice, Search
from podium.jury.sizing import size_ladder

MEASURED_BUDGETS = 10


class Outcome(NamedTuple):
    members: Integers
    """Positions in the pool."""
    log_error: float
    cost: int
    proved: bool
    measured: Measured | None


class Chooser:
    def __init__(self, pool: Pool, options: JuryOptions) -> None:
        self.pool, self.options = pool, options
        self.prices = Prices(pool.prices)
        self.search = Search(pool.rates, self.prices.units, options.voting)
        self.max_size = options.max_size or MOST_SEATS
        self.budget = None if options.budget is None else self.prices.afforded(options.budget)
        if self.budget is not None and self.budget < self.prices.units.min():
            raise ConfigurationError(
                f"A budget of {options.budget:,.12g} affords nobody: the cheapest candidate costs "
                f"{pool.prices.min():,.12g}. Raise the budget.",
                code="budget_too_small",
            )
        self.trials = None
        if pool.history and len(pool.history.certainties) >= LEAST_TASKS:
            self.trials = Trials(pool.history, self.prices.units, options)

    def choose(self) -> Outcome:
        """The jury that the options ask for."""
        best = self.within(self.budget, self.max_size)
        if self.options.target is None:
            return best
        log_target = math.log(self.options.target) if self.options.target else -math.inf
        if best.measured:
            # Measured errors need not fall as the jury grows, so each step is tried in turn.
            limits: list[tuple[int | None, int]] = [(None, size) for size in size_ladder(len(best.members))]
            if best.cost:
                limits = [(budget, self.max_size) for budget in self.budgets(best.cost, MEASURED_BUDGETS)]
            for budget, size in limits:
                tried = self.within(self.budget if budget is None else budget, size, BRIEF)
                if tried.measured and tried.log_error <= log_target + TIE:
                    return tried
        if best.log_error > log_target + TIE:
            raise ConfigurationError(
                f"No jury was found with an error rate of {self.options.target:.4g} or less. The best has "
                f"{math.exp(best.log_error):.4g}. Raise the target, or allow more candidates, money or jurors.",
                code="target_out_of_reach",
            )
        if best.measured:
            return best
        ranks = np.argsort(self.search.order)[best.members]
        return self.outcome(self.search.cheapest(log_target, self.search.assess(ranks), self.max_size))

    def within(self, budget: int | None, max_size: int, work: int = THOROUGH) -> Outcome:
        paper = self.options.method == "paper"
        choice = self.search.paper(budget, max_size) if paper else self.search.best(budget, max_size, work)
        measured = self.trials and self.trials.measure(budget, len(choice.members), max_size)
        return self.outcome(measured or choice)

    def outcome(self, found: Choice | Measured) -> Outcome:
        if isinstance(found, Choice):
            return Outcome(self.search.order[found.members], found.log_error, found.cost, found.proved, None)
        cost = int(self.prices.units[found.members].sum())
        return Outcome(found.members, math.log(found.error_rate), cost, False, found)

    def budgets(self, highest: int, count: int) -> list[int]:
        """From the cheapest candidate's price to `highest`, in equal ratios."""
        units = self.prices.units
        lowest = int(units[units > 0].min(initial=highest))
        steps = np.geomspace(lowest, highest, count - 1)[1:-1].round().tolist() if lowest else []
        return sorted({int(units.min()), lowest, *map(int, steps), highest})
