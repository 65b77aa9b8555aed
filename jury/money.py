"""Money as whole units, so that 0.1 + 0.2 + 0.7 fits a budget of 1."""

import math
from decimal import Decimal

import numpy as np

from podium.jury.arrays import Floats


class Prices:
    """The unit is the largest that divides every price, read to 13 digits of the dearest."""

    def __init__(self, prices: Floats) -> None:
        dearest = max(float(prices.max()), 1e-200)
        self._digits = min(13 - math.ceil(math.log10(dearest)), 17 - math.ceil(math.log10(dearest * len(prices))))
        fine = np.maximum(np.rint(prices * 10.0**self._digits).astype(np.int64), prices > 0)
        self._unit = max(int(np.gcd.reduce(fine)), 1)
        self.units = fine // self._unit
        self.total = int(self.units.sum())

    def afforded(self, budget: float) -> int:
        return min(round(Decimal(repr(budget)).scaleb(self._digits)) // self._unit, self.total)

    def amount(self, units: int) -> float:
        return float(Decimal(int(units) * self._unit).scaleb(-self._digits))
