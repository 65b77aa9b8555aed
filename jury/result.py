"""A chosen jury."""

from collections.abc import Mapping

import numpy as np

from podium.config.jury import MOST_SEATS
from podium.jury.chooser import Chooser
from podium.jury.curves import basis_of, by_budget, by_size, log10_of, rate_of
from podium.jury.held_out import LEAST_TASKS
from podium.jury.majority import majority_log_error
from podium.jury.shapes import Curves, HeldOut, Juror, JuryResult, Verdict
from podium.jury.verdict import give_verdict
from podium.jury.weighted import WeightedError, vote_weights, weighted_error


class Jury:
    """The jurors, the most reliable first, and how often they are expected to be wrong together."""

    def __init__(self, chooser: Chooser) -> None:
        self._chooser, self._pool, self.options = chooser, chooser.pool, chooser.options
        self._outcome = outcome = chooser.choose()
        rates = self._pool.rates[outcome.members]
        self._formula = (
            WeightedError(majority_log_error(rates), 0) if chooser.search.majority else weighted_error(rates)
        )
        log_error = outcome.log_error if outcome.measured else self._formula.log_error

        self.ids: list[str] = self._pool.ids[outcome.members].to_list()
        self.error_rate = rate_of(log_error)
        self.log10_error_rate = log10_of(log_error)
        self.cost = chooser.prices.amount(outcome.cost)
        self.basis = basis_of(chooser, outcome)
        self.calibration = outcome.measured.calibration if outcome.measured else 1.0
        self.optimal = outcome.proved
        self.warnings = list(self._pool.warnings)
        if self._could_seat_too_many():
            self.optimal = False
            self.warnings.append(f"Juries of more than {MOST_SEATS:,} were not tried.")
        if self.error_rate >= 0.5:
            self.warnings.append("This jury is no better than tossing a coin.")

    def __repr__(self) -> str:
        return f"<Jury of {len(self.ids):,}: error rate {self.error_rate:.4g} ({self.basis}), cost {self.cost:,.12g}>"

    @property
    def jurors(self) -> list[Juror]:
        members, history = self._outcome.members, self._pool.history
        rates = self._pool.rates[members]
        weights = np.ones(len(members)) if self._chooser.search.majority else vote_weights(rates)
        answers = history.answered()[members].tolist() if history else [None] * len(members)
        rows = zip(
            self.ids, rates.tolist(), self._pool.prices[members].tolist(), weights.tolist(), answers, strict=True
        )
        return [
            {"id": juror, "error_rate": rate, "cost": cost, "weight": weight, "answers": answered}
            for juror, rate, cost, weight, answered in rows
        ]

    def curves(self) -> Curves:
        """The error rate against the jury's size and against the budget."""
        return {"by_size": by_size(self._chooser, self._outcome), "by_budget": by_budget(self._chooser, self._outcome)}

    def verdict(self, votes: Mapping[str, object]) -> Verdict:
        """The decision, given each juror's answer by id."""
        return give_verdict(self.jurors, votes, voting=self.options.voting, calibration=self.calibration)

    def to_dict(self) -> JuryResult:
        held_out = self._held_out()
        return {
            "jurors": self.jurors,
            "error_rate": self.error_rate,
            "log10_error_rate": self.log10_error_rate,
            "cost": self.cost,
            "optimal": self.optimal,
            "basis": self.basis,
            "explanation": self._explanation(held_out),
            "held_out": held_out,
            "rounding_error": 0.0 if held_out else self._formula.rounding,
            "calibration": self.calibration,
            "voting": self.options.voting,
            "method": self.options.method,
            "budget": self.options.budget,
            "candidates": len(self._pool.ids),
            "curves": self.curves() if self.options.curves else None,
            "warnings": self.warnings,
        }

    def _could_seat_too_many(self) -> bool:
        search, budget = self._chooser.search, self._chooser.budget
        costs = search.costs[search.rates < 0.5]
        if self.options.max_size or self.options.target is not None or len(costs) <= MOST_SEATS:
            return False
        return budget is None or int(np.partition(costs, MOST_SEATS)[: MOST_SEATS + 1].sum()) <= budget

    def _held_out(self) -> HeldOut | None:
        measured, history = self._outcome.measured, self._pool.history
        if not measured or not history:
            return None
        low, high = measured.interval
        return {
            "tasks": measured.tasks,
            "low": low,
            "high": high,
            "independent_error_rate": rate_of(self._formula.log_error),
            "truth": "inferred" if history.inferred else "given",
        }

    def _explanation(self, held_out: HeldOut | None) -> str:
        options, history = self.options, self._pool.history
        hopeful = "assuming that jurors err independently. Real jurors often err together, so it may be too hopeful."
        if self._pool.assumed:
            ranking = "PageRank" if options.ranking == "pagerank" else "HITS"
            return (
                f"The jurors' error rates are assumed, not measured: accounts were ranked by {ranking} and spread from "
                f"{options.best_rate:g} to {options.worst_rate:g}. The jury's error rate only serves to compare juries."
            )
        if not history:
            return f"Computed from the given error rates, {hopeful}"
        text = f"The jurors share fewer than {LEAST_TASKS} tasks, so the error rate was computed {hopeful}"
        if held_out:
            text = (
                f"Measured on {held_out['tasks']:,} past tasks, each held out while a jury was chosen in the same way. "
                f"The 95% interval is {held_out['low']:.1%} to {held_out['high']:.1%}."
            )
        if history.inferred:
            text += (
                " The right answers were inferred by Dawid-Skene, so mistakes that the whole crowd shares are not seen."
            )
        return text
