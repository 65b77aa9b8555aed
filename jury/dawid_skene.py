"""The right answers inferred from the crowd's (Dawid and Skene, 1979), for two labels."""

import numpy as np
from numpy.typing import NDArray

from podium.jury.arrays import Floats, Integers

ROUNDS = 200


def infer_truth(workers: Integers, tasks: Integers, said_yes: NDArray[np.bool_]) -> Floats:
    """For each task, the chance that its answer is yes. Expectation–maximisation, from the shares of the vote."""
    cells = 2 * workers + said_yes
    size = 2 * int(workers.max()) + 2
    answered = np.bincount(cells, minlength=size).reshape(-1, 2)
    chances: Floats = np.bincount(tasks, said_yes) / np.bincount(tasks)
    for _ in range(ROUNDS):
        # One answer of each kind is added, so that no worker is ever taken for infallible.
        if_yes = np.bincount(cells, chances[tasks], size).reshape(-1, 2) + 1
        if_no = answered + 2 - if_yes
        evidence = np.log(if_yes / if_yes.sum(1, keepdims=True)) - np.log(if_no / if_no.sum(1, keepdims=True))
        prior = np.log((chances.sum() + 1) / (len(chances) - chances.sum() + 1))
        earlier, chances = chances, 0.5 + 0.5 * np.tanh((prior + np.bincount(tasks, evidence.ravel()[cells])) / 2)
        if np.abs(chances - earlier).max() < 1e-6:
            break
    return chances
