"""Majority juries that grow by two jurors at a time: the slides' algorithms for AltrM and PayM.

The distribution of the number who err is held as ratios, `ratios[j]` = P(j err) / P(j − 1 err), which never underflow.
"""

import math

import numpy as np

from podium.jury.arrays import TIE, Floats, Integers
from podium.kernels import kernel


def log_errors_by_size(rates: Floats) -> Floats:
    """The log error of the first 1, 3, 5… jurors, who are sorted by rate."""
    errors = _errors_by_size(_odds(rates))
    errors[: np.count_nonzero(rates == 0)] = -np.inf
    return errors


def paper_greedy(rates: Floats, costs: Integers, budget: int, max_size: int) -> Integers:
    """The slides' greedy: in order of rate × price, add affordable pairs that do not raise the error."""
    order = np.argsort(rates * costs, kind="stable")
    order = order[costs[order] <= budget]
    members: Integers = order[_add_pairs(_odds(rates[order]), costs[order], budget, min(max_size, len(order)))]
    return members


def _odds(rates: Floats) -> Floats:
    # Ratios need every count to be possible. The nudge is far below the accuracy of any result.
    unsure = np.clip(rates, 1e-300, 1 - 2.0**-53)
    return unsure / (1 - unsure)


@kernel
def _seat(ratios: Floats, seated: int, odds: float, grown: Floats) -> None:
    """Write to `grown` the ratios of the jury with one juror more."""
    grown[1] = ratios[1] + odds
    lower, upper, written = ratios[1:], ratios[2:], grown[2:]
    for count in range(seated):
        written[count] = lower[count] * ((upper[count] + odds) / (lower[count] + odds))


@kernel
def _errors_by_size(odds: Floats) -> Floats:
    errors = np.empty((len(odds) + 1) // 2)
    ratios, grown = np.zeros(len(odds) + 2), np.zeros(len(odds) + 2)
    needed, log_chance = 0, 0.0  # of exactly `needed` erring
    for seated in range(len(odds)):
        log_chance += (math.log1p(odds[seated] / ratios[needed]) if needed else 0.0) - math.log1p(odds[seated])
        _seat(ratios, seated, odds[seated], grown)
        ratios, grown = grown, ratios
        if seated % 2:
            continue
        needed += 1
        log_chance += math.log(ratios[needed])
        # Sum the side whose terms fall.
        count, term, total = needed, 1.0, 0.0
        if ratios[needed] <= 1:
            while term > 1e-17 * total:
                total += term
                count += 1
                term *= ratios[count]
            errors[needed - 1] = log_chance + math.log(total)
        else:
            while count and term > 1e-17 * total:
                term /= ratios[count]
                total += term
                count -= 1
            errors[needed - 1] = math.log1p(-min(total * math.exp(log_chance), 1 - 2.0**-53))
    return errors


@kernel
def _add_pairs(odds: Floats, costs: Integers, budget: int, max_size: int) -> Integers:
    members = np.zeros(max_size, np.int64)
    ratios, spare = np.zeros(max_size + 2), np.zeros(max_size + 2)
    ratios[1] = odds[0]
    size, left, waiting = 1, budget - costs[0], 0
    for juror in range(1, len(odds)):
        if size + 2 > max_size:
            break
        if not waiting:
            waiting = juror if costs[juror] <= left else 0
        elif costs[waiting] + costs[juror] <= left and odds[waiting] * odds[juror] <= ratios[size // 2 + 1] * (1 + TIE):
            _seat(ratios, size, odds[waiting], spare)
            _seat(spare, size + 1, odds[juror], ratios)
            members[size], members[size + 1] = waiting, juror
            size, left, waiting = size + 2, left - costs[waiting] - costs[juror], 0
    return members[:size]
