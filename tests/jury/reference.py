"""Slow, plain answers to compare with, and generated inputs."""

import math
from fractions import Fraction
from itertools import product

import numpy as np


def listed(rates, costs=None):
    rows = [{"id": f"j{juror:05}", "error_rate": float(rate)} for juror, rate in enumerate(rates)]
    return rows if costs is None else [{**row, "cost": float(cost)} for row, cost in zip(rows, costs, strict=True)]


def exact_majority_log10(wrong, out_of):
    """In whole numbers, for the rates wrong[i] / out_of. None for an error of 0."""
    ways = np.array([1], dtype=object)  # by how many are right
    for count in map(int, wrong):
        ways = (np.append(ways * count, 0) + np.append(0, ways * (out_of - count)))[: len(wrong) // 2 + 1]
    error = Fraction(int(ways.sum()), out_of ** len(wrong))
    if not error:
        return None
    shift = error.denominator.bit_length() - error.numerator.bit_length()
    return math.log10(error * Fraction(2) ** shift) - shift * math.log10(2)


def exact_weighted(rates):
    """Every voting in turn. Its weights favour the truth exactly when it is likelier than its opposite."""
    error = Fraction(0)
    for errs in product([True, False], repeat=len(rates)):
        chance = math.prod(rate if err else 1 - rate for rate, err in zip(rates, errs, strict=True))
        opposite = math.prod(1 - rate if err else rate for rate, err in zip(rates, errs, strict=True))
        error += chance if chance < opposite else chance / 2 if chance == opposite else 0
    return error


def every_jury(rates, costs, voting, budget=math.inf):
    """The error, cost and size of every allowed jury."""
    spent, sizes = np.zeros(1, int), np.zeros(1, int)
    for cost in costs:
        spent, sizes = np.append(spent, spent + cost), np.append(sizes, sizes + 1)
    found = []
    for size in range(1, len(rates) + 1, 2 if voting == "majority" else 1):
        juries = np.flatnonzero((sizes == size) & (spent <= budget))
        seats = np.nonzero(juries[:, None] >> np.arange(len(rates)) & 1)[1].reshape(-1, size)
        chances = np.ones((len(juries), 1))
        for rate in np.asarray(rates)[seats].T[:, :, None]:
            if voting == "majority":
                chances = np.pad(chances * (1 - rate), [(0, 0), (0, 1)]) + np.pad(chances * rate, [(0, 0), (1, 0)])
            else:
                chances = np.hstack([chances * (1 - rate), chances * rate])
        if voting == "majority":
            errors = chances[:, size // 2 + 1 :].sum(axis=1)
        else:
            errors = np.minimum(chances, chances[:, ::-1]).sum(axis=1) / 2
        found.append(np.column_stack([errors, spent[juries], sizes[juries]]))
    return np.vstack(found)


def winner(juries):
    """The least error, then cost, then size."""
    level = juries[juries[:, 0] <= juries[:, 0].min() * (1 + 1e-12)]
    return tuple(level[np.lexsort((level[:, 2], level[:, 1]))[0]])


def crowd(rates, tasks, correlation=0.0, seed=0):
    """Whether each worker (column) errs on each task (row). With a correlation, some tasks are hard for everyone."""
    from scipy.special import ndtri

    rng = np.random.default_rng(seed)
    shared, own = rng.normal(size=(tasks, 1)), rng.normal(size=(tasks, len(rates)))
    return math.sqrt(correlation) * shared + math.sqrt(1 - correlation) * own < ndtri(rates)


def history(errs):
    """The answers and the truth. Task t's right answer is t mod 2."""
    answers = [
        {"task": task, "worker": f"j{worker:05}", "label": int(task % 2 != err)}
        for (task, worker), err in np.ndenumerate(errs)
    ]
    return {"answers": answers, "truth": [{"task": task, "truth": task % 2} for task in range(len(errs))]}
