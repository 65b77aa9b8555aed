"""Good juries, found quickly. Chernoff's bound makes the log error nearly a sum over jurors, and so a knapsack."""

from collections.abc import Iterator

import numpy as np

from podium.jury.arrays import Floats, Integers
from podium.jury.majority import tilt_towards
from podium.kernels import kernel

CORE = 128
CELLS = 1024


def promising_juries(rates: Floats, costs: Integers, budget: int, max_size: int, odd: bool) -> Iterator[Integers]:
    """Affordable juries from affordable candidates, who are sorted by their rates in (0, 0.5)."""

    def packed(scores: Floats) -> Integers:
        members = _pack(scores, costs, budget, odd)
        if len(members) > max_size:
            members = _fill_seats(scores, costs, budget, max_size)
        return members[:-1] if odd and not len(members) % 2 else members

    members = packed(-np.log(4 * rates * (1 - rates)))
    if not len(members):
        return
    yield members
    centre = tilt_towards(np.log(rates[members] / (1 - rates[members])), len(members) / 2)
    # A lower tilt favours many weak jurors, a higher one few strong jurors.
    for tilt in (min(centre, 100.0) * factor for factor in (1, 0.8, 1.25)):
        if len(members := packed(tilt / 2 - np.log1p(rates * np.expm1(tilt)))):
            yield members


def _pack(scores: Floats, costs: Integers, budget: int, odd: bool) -> Integers:
    """Settle the clear cases by score per cost, and the doubtful core by dynamic programming."""
    if len(scores) <= CORE:
        return _pack_core(scores, costs, budget, 1 if odd else -1)
    yields = scores / np.maximum(costs, 1e-9)
    order = np.argsort(-yields)[: np.count_nonzero(scores > 0)]
    fitting = int(np.searchsorted(np.cumsum(costs[order]), budget, side="right"))
    marginal = yields[order[fitting]] if fitting < len(order) else 0
    core = np.argpartition(np.abs(scores - marginal * costs), CORE)[:CORE]
    taken = np.zeros(len(scores), np.bool_)
    taken[order[:fitting]] = True
    taken[core] = False
    parity = 1 - int(taken.sum()) % 2 if odd else -1
    taken[core[_pack_core(scores[core], costs[core], budget - int(costs[taken].sum()), parity)]] = True
    return np.flatnonzero(taken)


@kernel
def _pack_core(scores: Floats, costs: Integers, budget: int, parity: int) -> Integers:
    """Keeps the best set for each parity of size and each narrow band of cost. A `parity` of −1 allows any size."""
    cells = min(budget, CELLS) + 1
    per_unit = (cells - 1) / max(budget, 1)
    best, spent = np.full(2 * cells, -np.inf), np.zeros(2 * cells, np.int64)
    came_from = np.full((len(scores), 2 * cells), -1, np.int16)
    best[0] = 0
    for juror in range(len(scores)):
        before, spent_before = best.copy(), spent.copy()
        for state in range(2 * cells):
            cost = spent_before[state] + costs[juror]
            if before[state] > -np.inf and cost <= budget:
                reached = 2 * int(cost * per_unit) + 1 - state % 2
                if before[state] + scores[juror] > best[reached]:
                    best[reached], spent[reached] = before[state] + scores[juror], cost
                    came_from[juror, reached] = state
    state = int(np.argmax(best)) if parity < 0 else 2 * int(np.argmax(best[parity::2])) + parity
    taken = np.zeros(len(scores), np.bool_)
    for juror in range(len(scores) - 1, -1, -1):
        if came_from[juror, state] >= 0:
            taken[juror], state = True, came_from[juror, state]
    return np.flatnonzero(taken)


def _fill_seats(scores: Floats, costs: Integers, budget: int, seats: int) -> Integers:
    """The best by score less a charge on cost, at the lowest charge that makes them affordable."""
    members = np.argpartition(costs, seats)[:seats]
    low, high = -20.0, 10.0
    scaled = costs * (float(scores.max()) * seats / max(budget, 1))
    for _ in range(14):
        middle = (low + high) / 2
        tried = np.argpartition(2**middle * scaled - scores, seats)[:seats]
        if costs[tried].sum() <= budget:
            members, high = tried, middle
        else:
            low = middle
    return np.sort(members)
