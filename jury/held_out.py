"""Choosing a jury, and measuring its error, on tasks that played no part in rating its jurors.

Real jurors err together, so the formula seats too many and promises too much. The size is chosen by cross-validation
instead, and an outer cross-validation measures that whole procedure.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from podium.config.jury import JuryOptions
from podium.jury.arrays import Floats, Integers
from podium.jury.history import History, smoothed_rates
from podium.jury.search import GLANCE, Search
from podium.jury.sizing import ERRORS, MARGINS, SQUARES, TASKS, VOICES, safest_rung, size_ladder
from podium.jury.weighted import vote_weights
from podium.kernels import kernel

FOLDS = 10
LEAST_TASKS = 20
# A task tests a jury when this share of it answered, and a history must test juries up to this size.
QUORUM = 0.75
TESTED_SIZE = 5
RESAMPLES = 64


class Measured(NamedTuple):
    members: Integers
    """Positions in the pool."""
    tasks: int
    errors: float
    calibration: float = 1

    @property
    def error_rate(self) -> float:
        """Jeffreys' estimate, which does not take a few tasks without an error for perfection."""
        return (self.errors + 0.5) / (self.tasks + 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        z = 1.96
        half = z * math.sqrt(self.errors * (self.tasks - self.errors) / self.tasks + z * z / 4)
        low, high = ((self.errors + z * z / 2 + side) / (self.tasks + z * z) for side in (-half, half))
        return max(low, 0.0), min(high, 1.0)


class _Rung(NamedTuple):
    """How the juries of one size fared."""

    members: Integers
    sums: Floats
    """[i, j] holds the five sums on fold j, for the jury chosen without folds i and j."""
    evidence: list[Floats]
    """For each fold, the log-odds that the jury chosen without it gave to each task's likelier answer."""


class Trials:
    def __init__(self, history: History, costs: Integers, options: JuryOptions) -> None:
        self._options = options
        rng = np.random.default_rng(options.seed)
        places = rng.permutation(len(history.certainties))
        self._resamples = FOLDS * rng.dirichlet(np.ones(FOLDS), RESAMPLES)  # a Bayesian bootstrap of the folds
        self._certainties = np.zeros((FOLDS, len(places) // FOLDS + 1))
        self._certainties[places % FOLDS, places // FOLDS] = history.certainties
        slots, folds = np.divmod(places[history.tasks], FOLDS)
        cells, size = history.workers * FOLDS + folds, len(costs) * FOLDS
        order = np.argsort(cells, kind="stable")
        self._slots, self._agreements = slots[order], history.agreements[order]
        answered = np.bincount(cells, minlength=size).reshape(-1, FOLDS)
        self._starts = np.append(0, np.cumsum(answered))
        wrong = np.bincount(cells, history.wrong(), size).reshape(-1, FOLDS)

        self._fits: dict[tuple[int, ...], tuple[Search, Floats]] = {}
        for count in range(3):
            for left_out in combinations(range(FOLDS), count):
                used = np.ones(FOLDS, np.int64)
                used[list(left_out)] = 0
                rates = smoothed_rates(wrong @ used, answered @ used)
                self._fits[left_out] = Search(rates, costs, options.voting), vote_weights(rates)
        self._rungs: dict[tuple[int | None, int], _Rung] = {}

    def measure(self, budget: int | None, largest: int, max_size: int) -> Measured | None:
        """The jury to ask, given the size that the formula would seat. None if the jurors share too few tasks."""
        sizes = [max_size] if self._options.method == "paper" else size_ladder(largest)
        rungs: list[_Rung] = []
        for size in sizes:
            rung = self._rung(budget, size)
            if np.trace(rung.sums)[TASKS] < LEAST_TASKS:
                if size <= TESTED_SIZE or not rungs:
                    return None
                break
            rungs.append(rung)
        sums = np.array([rung.sums for rung in rungs])
        outer = np.array([rung.sums[range(FOLDS), range(FOLDS)] for rung in rungs])
        picks = [safest_rung(sums[:, fold], self._resamples * (np.arange(FOLDS) != fold)) for fold in range(FOLDS)]
        total = outer[picks, range(FOLDS)].sum(axis=0)
        if total[TASKS] < LEAST_TASKS:
            return None
        evidence = np.array([rungs[pick].evidence[fold] for fold, pick in enumerate(picks)])
        members = rungs[safest_rung(outer, self._resamples)].members
        return Measured(members, int(total[TASKS]), float(total[ERRORS]), self._calibration(evidence))

    def measure_best(self, size: int) -> Measured | None:
        """The `size` most reliable jurors. Nothing is chosen, so one cross-validation is enough."""
        rung = self._rung(None, size, plain=True)
        total = np.trace(rung.sums)
        return Measured(rung.members, int(total[TASKS]), float(total[ERRORS])) if total[TASKS] >= LEAST_TASKS else None

    def _rung(self, budget: int | None, size: int, *, plain: bool = False) -> _Rung:
        paper = self._options.method == "paper" and not plain
        if not paper and (budget, size) in self._rungs:
            return self._rungs[budget, size]
        sums, evidence = np.zeros((FOLDS, FOLDS, 5)), []
        for left_out, (search, weights) in self._fits.items():
            if paper and len(left_out) == 2:
                break
            if paper:
                members = search.order[search.paper(budget, size).members]
            elif budget is None or search.costs[:size].sum() <= budget:
                members = search.order[:size].copy()
            else:
                members = search.order[search.best(budget, size, GLANCE).members]
            if not left_out:
                chosen = members
            for fold, other in zip(left_out, reversed(left_out), strict=True):
                starts, certainties = self._starts[fold:], self._certainties[fold]
                sums[other, fold], odds = _try_jury(
                    members, weights, search.majority, starts, self._slots, self._agreements, certainties
                )
                if fold == other:
                    evidence.append(odds)
        rung = _Rung(chosen, sums, evidence)
        return rung if paper else self._rungs.setdefault((budget, size), rung)

    def _calibration(self, evidence: Floats) -> float:
        """The share of the votes' log-odds that makes the held-out answers likeliest."""
        low, high = 0, 100
        while low < high:
            middle = (low + high) // 2
            slope = (evidence * (self._certainties - np.tanh((middle + 0.5) / 100 * evidence / 2))).sum()
            low, high = (middle + 1, high) if slope >= 0 else (low, middle)
        return low / 100


@kernel
def _try_jury(
    members: Integers,
    weights: Floats,
    majority: bool,
    starts: Integers,
    slots: Integers,
    agreements: Floats,
    certainties: Floats,
) -> tuple[Floats, Floats]:
    """The five sums over one fold's tasks, and each task's log-odds: 0 where too few answered."""
    voters, leads, totals, squares, evidence = np.zeros((5, len(certainties)))
    for juror in members:
        say = 1.0 if majority else weights[juror]
        for answer in range(starts[juror * FOLDS], starts[juror * FOLDS + 1]):
            task = slots[answer]
            voters[task] += 1
            leads[task] += say * agreements[answer]
            totals[task] += abs(say)
            squares[task] += say * say
            evidence[task] += weights[juror] * agreements[answer]
    sums = np.zeros(5)
    for task in range(len(certainties)):
        if voters[task] < QUORUM * len(members):
            evidence[task] = 0
            continue
        margin = leads[task] / totals[task] if abs(leads[task]) > 1e-9 else 0.0
        sums[TASKS] += 1
        sums[ERRORS] += (1 - np.sign(margin) * certainties[task]) / 2
        sums[MARGINS] += margin * certainties[task]
        sums[SQUARES] += margin * margin
        sums[VOICES] += totals[task] ** 2 / squares[task] if squares[task] else 1
    return sums, evidence
