"""How the error rate falls with the size of the jury and with the budget."""

import math

import numpy as np

from podium.jury.chooser import MEASURED_BUDGETS, Chooser, Outcome
from podium.jury.growing import log_errors_by_size
from podium.jury.search import BRIEF, Choice
from podium.jury.shapes import Basis, BudgetPoint, CurvePoint
from podium.jury.sizing import size_ladder

SIZES, BUDGETS = 60, 25
# A pool this small gets every budget at which its best jury changes, if there are few enough.
SMALL_POOL = 16


def basis_of(chooser: Chooser, outcome: Outcome) -> Basis:
    return "held_out" if outcome.measured else "assumed" if chooser.pool.assumed else "independent"


def log10_of(log_error: float) -> float | None:
    return log_error / math.log(10) if log_error > -math.inf else None


def rate_of(log_error: float) -> float:
    """Without the noise of the logarithm, so that 0.072 is shown as 0.072."""
    return float(f"{math.exp(log_error):.14g}")


def by_size(chooser: Chooser, chosen: Outcome) -> list[CurvePoint]:
    search = chooser.search
    largest = min(len(search.order), max(chooser.max_size, SIZES * 2 - 1))
    step = 2 if search.majority else 1
    largest -= (largest - 1) % step
    if chosen.measured and chooser.trials:
        measured = map(chooser.trials.measure_best, size_ladder(largest))
        return [_point(chooser, chooser.outcome(found)) for found in measured if found]
    count = SIZES - 1 if search.majority else BUDGETS
    steps = np.arange((largest - 1) // step + 1)
    if len(steps) > count:
        steps = np.geomspace(1, len(steps), count).round().astype(np.int64) - 1
    sizes = sorted({*(steps * step + 1).tolist(), len(chosen.members)})
    if not search.majority:
        return [_point(chooser, chooser.outcome(search.assess(np.arange(size)))) for size in sizes]
    errors, costs = log_errors_by_size(search.rates[:largest]), np.cumsum(search.costs)
    choices = [Choice(np.arange(size), float(errors[size // 2]), int(costs[size - 1])) for size in sizes]
    return [_point(chooser, chooser.outcome(choice)) for choice in choices]


def by_budget(chooser: Chooser, chosen: Outcome) -> list[BudgetPoint]:
    if not chooser.prices.total:
        return []
    free_hand = chooser.within(None, chooser.max_size, BRIEF)
    searched = chooser.options.method == "best" and not chooser.trials
    found = _every_change(chooser, free_hand) if searched and len(chooser.pool.ids) <= SMALL_POOL else {}
    if not found:
        budgets = chooser.budgets(free_hand.cost, MEASURED_BUDGETS if chosen.measured else BUDGETS - 1)
        found = {budget: chooser.within(budget, chooser.max_size, BRIEF) for budget in budgets}
    if chooser.budget is not None and chooser.options.target is None and chooser.budget <= max(found):
        found[chooser.budget] = chosen
    points: list[BudgetPoint] = []
    earlier = None
    for budget, outcome in sorted(found.items()):
        if searched and earlier and earlier.log_error < outcome.log_error:
            outcome = earlier  # a brief search may miss what a smaller budget found
        points.append({"budget": chooser.prices.amount(budget), **_point(chooser, outcome)})
        earlier = outcome
    return points


def _every_change(chooser: Chooser, outcome: Outcome) -> dict[int, Outcome]:
    """Empty if there are too many."""
    found = {outcome.cost: outcome}
    while outcome.cost > chooser.prices.units.min():
        if len(found) == BUDGETS - 1:
            return {}
        outcome = chooser.within(outcome.cost - 1, chooser.max_size, BRIEF)
        found[outcome.cost] = outcome
    return found


def _point(chooser: Chooser, outcome: Outcome) -> CurvePoint:
    return {
        "size": len(outcome.members),
        "cost": chooser.prices.amount(outcome.cost),
        "error_rate": rate_of(outcome.log_error),
        "log10_error_rate": log10_of(outcome.log_error),
        "basis": basis_of(chooser, outcome),
    }
