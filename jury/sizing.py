"""How many jurors to seat, given how juries of each size voted on held-out tasks.

Sizes are compared by a beta-binomial model of the wrong votes, which allows for their correlation and is far steadier
than a count of a few wrong decisions. The choice is bagged (Breiman, 1996), which steadies it further.
"""

import math

import numpy as np

from podium.jury.arrays import Floats
from podium.kernels import kernel

# Summed over tasks: 1, the error, the vote's margin from −1 to 1, its square, and the effective number of voters.
TASKS, ERRORS, MARGINS, SQUARES, VOICES = range(5)


def size_ladder(largest: int) -> list[int]:
    """Every odd size at first, then ever wider steps."""
    sizes = [1]
    while sizes[-1] < largest:
        sizes.append(min(max(sizes[-1] + 2, int(sizes[-1] * 1.4) | 1), largest))
    return sizes


def safest_rung(sums: Floats, resamples: Floats) -> int:
    """`sums` is by rung and fold. Each resample weighs the folds anew and has a best rung; this is their mean."""
    return round(float(modelled_log_errors(resamples @ sums).round(9).argmin(axis=0).mean()))


@kernel
def modelled_log_errors(sums: Floats) -> Floats:
    errors = np.empty(sums.shape[:2])
    for place in np.ndindex(errors.shape):
        errors[place] = _modelled_log_error(sums[place])
    return errors


@kernel
def _modelled_log_error(sums: Floats) -> float:
    """The error of a beta-binomial number of wrong votes, with the mean and the variance that were seen."""
    tasks = sums[TASKS]
    if not tasks:
        return 0.0
    size = 2 * int(sums[VOICES] / tasks / 2) + 1
    margin = sums[MARGINS] / tasks
    rate = (tasks * (1 - margin) / 2 + 1) / (tasks + 2)
    variance = (sums[SQUARES] / tasks - margin * margin) / max(1 - margin * margin, 1e-12)
    correlation = min(max((variance * size - 1) / max(size - 1, 1), 0.0), 0.999)
    contagion = correlation / (1 - correlation)
    log_chance = 0.0  # that all err, then one fewer, and so on
    for wrong in range(size):
        log_chance += math.log((rate + wrong * contagion) / (1 + wrong * contagion))
    log_error = log_chance
    for right in range(size // 2):
        wrong = size - right
        log_chance += math.log(wrong / (right + 1) * (1 - rate + right * contagion) / (rate + (wrong - 1) * contagion))
        log_error = np.logaddexp(log_error, log_chance)
    return log_error
