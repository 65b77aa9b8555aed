"""The error rate of a vote weighted by log((1 − ε) / ε), the best rule for independent jurors. A tie is half an error.

With S the sum of the weights under random signs, the error is ½ · Π 2√(ε(1 − ε)) · E[exp(−|S| / 2)]. The product holds
all that is tiny, so nothing underflows.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from podium.jury.arrays import TIE, Floats, Integers
from podium.kernels import kernel

CLAMP = 1e-12
# Counted work that covers 38 jurors with different rates, and hundreds who share a few.
EXACT_WORK = 1 << 20
# A result is computed finely, and the juries tried on the way to it coarsely, without a bound.
FINE, COARSE = 64, 1


class WeightedError(NamedTuple):
    log_error: float
    rounding: float
    """The exact error differs by at most this share. 0 when the weights were not rounded."""


def vote_weights(rates: Floats) -> Floats:
    clamped = np.clip(rates, CLAMP, 1 - CLAMP)
    weights: Floats = np.log((1 - clamped) / clamped)
    return weights


def fold(rates: Floats) -> Floats:
    """Someone who is mostly wrong is as useful as their opposite. The rounding makes 0.7 exactly as useful as 0.3."""
    return np.where(rates > 0.5, np.round(1 - rates, 15), rates)


def weighted_error(rates: Floats, precision: int = FINE) -> WeightedError:
    rates = np.sort(fold(rates))
    if rates[0] == 0:
        return WeightedError(-math.inf, 0)
    rates = np.maximum(rates[: max(1, np.count_nonzero(rates < 0.5))], 1e-300)
    if _has_dictator(rates):
        return WeightedError(math.log(rates[0]), 0)
    log_error, work = exact_log_error(rates, EXACT_WORK * precision // FINE)
    return WeightedError(log_error, 0) if work >= 0 else rounded_error(rates[::-1], precision)


def deciding_jurors(rates: Floats) -> int:
    """How many of these sorted jurors are needed. The others' votes could never turn the decision."""
    if _has_dictator(rates):
        return 1
    log_error, work = exact_log_error(rates, EXACT_WORK)

    def suffices(size: int) -> bool:
        fewer, done = exact_log_error(rates[:size], 2 * EXACT_WORK)
        return done >= 0 and fewer <= log_error + TIE

    if work < 0 or not suffices(len(rates) - 1):
        return len(rates)
    return bisect_left(range(len(rates) - 1), True, lo=1, key=suffices)


def _has_dictator(rates: Floats) -> bool:
    weights = np.log1p(-rates) - np.log(rates)
    return bool(2 * weights[0] > weights.sum())


@kernel
def exact_log_error(rates: Floats, work: int) -> tuple[float, int]:
    """Meet in the middle, for sorted rates in (0, 0.5]. Also gives the work done, or −1 if `work` was too little."""
    weights = np.log1p(-rates) - np.log(rates)
    left, left_chances, left_work = _signed_sums(weights[: len(rates) // 2], work)
    right, right_chances, right_work = _signed_sums(weights[len(rates) // 2 :], work)
    if max(left_work, right_work) > work:
        return 0.0, -1
    # Both lists are symmetric about 0, so |left + right| is distributed as |left − right|. Sweep them together.
    mean = left_behind = right_behind = 0.0
    i = j = 0
    place = min(left[0], right[0])
    while i < len(left) or j < len(right):
        from_left = j == len(right) or (i < len(left) and left[i] <= right[j])
        reached = left[i] if from_left else right[j]
        decay = math.exp((place - reached) / 2)
        place, left_behind, right_behind = reached, left_behind * decay, right_behind * decay
        if from_left:
            mean += left_chances[i] * right_behind
            left_behind += left_chances[i]
            i += 1
        else:
            mean += right_chances[j] * left_behind
            right_behind += right_chances[j]
            j += 1
    return math.log(mean / 2) + np.log(4 * rates * (1 - rates)).sum() / 2, left_work + right_work


@kernel
def _signed_sums(weights: Floats, work: int) -> tuple[Floats, Floats, int]:
    """The distinct values of ±w₁ ± w₂ …, ascending, with their chances and the work done."""
    sums, chances, done = np.zeros(1), np.ones(1), 0
    for weight in weights:
        count = len(sums)
        done += 2 * count
        if done > work:
            break
        merged, merged_chances = np.empty(2 * count), np.zeros(2 * count)
        below = above = size = 0
        while above < count:
            if below < count and sums[below] - weight <= sums[above] + weight:
                value, chance = sums[below] - weight, chances[below]
                below += 1
            else:
                value, chance = sums[above] + weight, chances[above]
                above += 1
            if not size or value - merged[size - 1] > 1e-13 * (1 + abs(value)):
                merged[size] = value
                size += 1
            merged_chances[size - 1] += chance / 2
        sums, chances = merged[:size], merged_chances[:size]
    return sums, chances, done


def rounded_error(rates: Floats, precision: int) -> WeightedError:
    """Bracket the error between two juries whose weights are multiples of one step. Weak jurors come first."""
    weights = np.log1p(-rates) - np.log(rates)
    # A sum that ends near 0 strays further than this with a chance below 1e-10.
    spreads = np.sqrt(np.cumsum(weights**2))
    reach = np.minimum(7 * spreads, 3.5 * spreads[-1]) + weights
    step = float(2 * reach[-1]) / (precision * min(max(1e6 / len(rates), 512), 4096))
    step = min(step, float(spreads[-1]) / math.sqrt(len(rates)) / 2)
    limits = np.ceil(reach / step).astype(np.int64) + 2
    below = (weights / step).astype(np.int64)
    grid = np.stack([below, below + 1], axis=1) * step

    def log_factors(shares: Floats, rates: Floats) -> tuple[float, float]:
        """The product and the expectation, for jurors who have each of two weights in these shares of the votes."""
        moves = np.hstack([shares * (1 - rates) * np.exp(-grid / 2), shares * rates * np.exp(grid / 2)])
        scales = moves.sum(axis=1, keepdims=True)
        chances = _walk(below, moves / scales, limits)
        wrong = float((chances * np.exp(-step / 2 * np.arange(len(chances)))).sum() - chances[0] / 2)
        return float(np.log(scales).sum()), math.log(wrong)

    # A juror who has one of the two neighbouring rates, and says which, tells at least as much as the real one.
    neighbours = np.exp(-np.logaddexp(0, grid))
    share = np.clip((rates - neighbours[:, 1]) / (neighbours[:, 0] - neighbours[:, 1]), 0, 1)
    product, expectation = log_factors(np.stack([share, 1 - share], axis=1), neighbours)
    lower = product + expectation
    # Rounding hardly moves the expectation, and the product needs none.
    estimate = float(np.log(4 * rates * (1 - rates)).sum()) / 2 + expectation
    if precision == COARSE:
        return WeightedError(estimate, math.inf)
    # No rule beats the exact weights, so the real jurors, voting with rounded weights, err at least as often.
    rounded_up = weights / step - below > 0.5
    upper = sum(log_factors(np.stack([~rounded_up, rounded_up], axis=1).astype(np.float64), rates[:, None]))
    estimate = min(estimate, upper)
    return WeightedError(estimate, math.expm1(min(max(upper - estimate, estimate - lower), 700)) + 1e-9)


@kernel
def _walk(steps: Integers, moves: Floats, limits: Integers) -> Floats:
    """The chances of ending at 0, −1, −2… when each turn moves by +step, +step + 1, −step or −step − 1."""
    middle = limits[-1] + steps[-1] + 1
    chances, following = np.zeros(2 * middle + 1), np.zeros(2 * middle + 1)
    chances[middle] = 1
    for turn in range(len(steps)):
        first, step = middle - limits[turn], steps[turn]
        up, further_up, down, further_down = moves[turn]
        below, further_below = chances[first - step :], chances[first - step - 1 :]
        above, further_above = chances[first + step :], chances[first + step + 1 :]
        written = following[first:]
        for at in range(2 * limits[turn] + 1):
            rising = up * below[at] + further_up * further_below[at]
            written[at] = rising + down * above[at] + further_down * further_above[at]
        chances, following = following, chances
    return chances[middle::-1].copy()
