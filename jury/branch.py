"""Branch and bound for a jury within a budget.

Candidates are sorted by rate, then cost, and decided in that order. Someone who is no less reliable and no dearer can
always take a juror's seat, so a candidate who is passed over caps the price of everyone seated after them.
"""

import math

import numpy as np

from podium.jury.arrays import TIE, Floats, Integers
from podium.jury.weighted import exact_log_error
from podium.kernels import kernel

CHARGES = 16
# Keeps a bound's own rounding from cutting off an equally good jury.
SLACK = 1e-10


@kernel
def undominated(costs: Integers, cost_ranks: Integers, budget: int, max_size: int) -> Integers:
    """The candidates who fit into a jury together with all who dominate them. Sums are kept in Fenwick trees."""
    kept = np.zeros(len(costs), np.bool_)
    cost_tree, count_tree = np.zeros(len(costs) + 1, np.int64), np.zeros(len(costs) + 1, np.int64)
    cap = budget + 1
    for juror in range(len(costs)):
        if costs[juror] >= cap:
            continue
        cost, size, node = costs[juror], 1, cost_ranks[juror] + 1
        while node:
            cost, size, node = cost + cost_tree[node], size + count_tree[node], node & (node - 1)
        if cost > budget or size > max_size:
            cap = costs[juror]
            continue
        kept[juror], node = True, cost_ranks[juror] + 1
        while node <= len(costs):
            cost_tree[node] += costs[juror]
            count_tree[node] += 1
            node += node & -node
    return np.flatnonzero(kept)


@kernel
def is_better(log_error: float, cost: int, size: int, best_log_error: float, best_cost: int, best_size: int) -> bool:
    """Among equally good juries the cheapest wins, then the smallest."""
    if log_error == best_log_error or abs(log_error - best_log_error) <= TIE:
        return cost < best_cost or (cost == best_cost and size < best_size)
    return log_error < best_log_error


def branch_majority(
    rates: Floats, costs: Integers, budget: int, most: int, start: tuple[float, int, int], work: int
) -> tuple[Integers, bool]:
    """The best jury of up to `most`, or none if `start` (log error, cost, size) stands, and whether that is proved."""
    work -= 2 * len(rates) * most * CHARGES
    if work < 0 or most > 1000 or start[0] < -640:  # beyond which the bound's floats underflow
        return np.empty(0, np.int64), False
    typical = max(float(np.log(rates[-1] / rates[0])), 1e-3) / max(int(costs.max() - costs.min()), 1)
    charges = np.append(0, typical * np.geomspace(0.125, 16, CHARGES - 1))
    sizes = np.arange(1, most + 1, 2)
    sizes = sizes[np.argsort(np.abs(sizes - start[2]), kind="stable")]
    return _branch_majority(rates, costs, budget, sizes, charges, start, work)


@kernel
def _completions(rates: Floats, costs: Integers, most: int, charges: Floats) -> tuple[Floats, Integers]:
    """For any number of candidates from any one onward: the least Σ(log rate + charge · cost), and the least cost."""
    least = np.full((len(rates) + 1, most + 1, len(charges)), np.inf)
    cheapest = np.full((len(rates) + 1, most + 1), 2**62)
    least[:, 0], cheapest[:, 0] = 0, 0
    for juror in range(len(rates) - 1, -1, -1):
        charged = math.log(rates[juror]) + charges * costs[juror]
        for seats in range(1, min(most, len(rates) - juror) + 1):
            cheapest[juror, seats] = min(cheapest[juror + 1, seats], cheapest[juror + 1, seats - 1] + costs[juror])
            for at in range(len(charges)):
                with_juror = least[juror + 1, seats - 1, at] + charged[at]
                least[juror, seats, at] = min(least[juror + 1, seats, at], with_juror)
    return least, cheapest


@kernel
def _branch_majority(
    rates: Floats,
    costs: Integers,
    budget: int,
    sizes: Integers,
    charges: Floats,
    start: tuple[float, int, int],
    work: int,
) -> tuple[Integers, bool]:
    """Open seats err at least as often as jurors who all have their geometric mean rate (Bon and Păltănea, 1999).

    A Lagrangian relaxation of the budget gives the lowest such mean that the money left can buy.
    """
    most = sizes.max()
    least, cheapest = _completions(rates, costs, most, charges)
    inverses = 1 / np.arange(1, most + 2)
    best, (best_log_error, best_cost, best_size) = np.empty(0, np.int64), start
    ceiling = math.exp(best_log_error + SLACK)
    members, caps, money = np.zeros(most + 1, np.int64), np.zeros(most + 1, np.int64), np.zeros(most + 1, np.int64)
    tails = np.zeros((most + 1, most // 2 + 2))  # P(at least so many of those seated err)
    tails[:, 0] = 1
    for size in sizes:
        needed, seated = size // 2 + 1, 0
        members[0], caps[0], money[0] = 0, budget + 1, budget
        while seated >= 0:
            juror, seats, left = members[seated], size - seated, money[seated]
            while juror < len(rates) and (costs[juror] >= caps[seated] or costs[juror] > left):
                juror += 1
            work -= 30 + juror - members[seated] + 2 * seats
            if work < 0:
                return best, False
            bound = np.inf
            if cheapest[juror, seats] <= left:
                log_product = -np.inf
                for at in range(len(charges)):
                    log_product = max(log_product, least[juror, seats, at] - charges[at] * left)
                rate = min(math.exp(log_product / seats), 0.5)
                bound, chance, odds = 0.0, (1 - rate) ** seats, rate / (1 - rate)
                for wrong in range(seats + 1):
                    bound += chance * tails[seated, max(needed - wrong, 0)]
                    chance *= odds * (seats - wrong) * inverses[wrong]
            if bound > ceiling:
                seated -= 1
                continue
            for wrong in range(1, needed + 1):
                erring, right = tails[seated, wrong - 1], tails[seated, wrong]
                tails[seated + 1, wrong] = rates[juror] * erring + (1 - rates[juror]) * right
            members[seated + 1], caps[seated + 1], money[seated + 1] = juror + 1, caps[seated], left - costs[juror]
            members[seated], caps[seated] = juror + 1, costs[juror]  # where this seat resumes
            if seats > 1:
                seated += 1
                continue
            log_error, cost = math.log(tails[size, needed]), budget - money[size]
            if is_better(log_error, cost, size, best_log_error, best_cost, best_size):
                best, best_log_error, best_cost, best_size = members[:size] - 1, log_error, cost, size
                ceiling = math.exp(best_log_error + SLACK)
    return best, True


@kernel
def branch_weighted(
    rates: Floats, costs: Integers, budget: int, most: int, start: tuple[float, int, int], work: int
) -> tuple[Integers, bool]:
    """As `branch_majority`. The bound is the error of a jury that is, seat by seat, as good as any completion."""
    best, (best_log_error, best_cost, best_size) = np.empty(0, np.int64), start
    members, caps, money = np.zeros(most + 1, np.int64), np.zeros(most + 1, np.int64), np.zeros(most + 1, np.int64)
    ideal, prices = np.empty(most), np.empty(most + 1, np.int64)
    seated, caps[0], money[0] = 0, budget + 1, budget
    while seated >= 0:
        # The ideal jury takes a candidate whenever one more of those seen so far has become affordable.
        juror, added, spent = -1, 0, 0
        for other in range(members[seated], len(rates)):
            if seated + added == most:
                break
            if costs[other] >= caps[seated] or costs[other] > money[seated]:
                continue
            juror = juror if added else other
            prices[added] = costs[other]
            spent += costs[other]
            if spent <= money[seated]:
                ideal[seated + added] = rates[other]
                added += 1
            else:
                dearest = np.argmax(prices[: added + 1])
                spent -= prices[dearest]
                prices[dearest] = prices[added]
        if not added:
            seated -= 1
            continue
        bound, done = exact_log_error(ideal[: seated + added], work // 64)
        if done < 0:
            return best, False
        work -= 8 * done + 400 + 4 * (len(rates) - juror)
        dearer = budget - money[seated] > best_cost
        if bound > best_log_error + SLACK or (dearer and bound > best_log_error - TIE / 2):
            seated -= 1
            continue
        members[seated + 1], caps[seated + 1], money[seated + 1] = juror + 1, caps[seated], money[seated] - costs[juror]
        members[seated], caps[seated] = juror + 1, costs[juror]
        seated += 1
        log_error, done = exact_log_error(ideal[:seated], work // 32)
        if done < 0:
            return best, False
        work -= 8 * done + 400
        cost = budget - money[seated]
        if is_better(log_error, cost, seated, best_log_error, best_cost, best_size):
            best, best_log_error, best_cost, best_size = members[:seated] - 1, log_error, cost, seated
    return best, True
