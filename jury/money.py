"""Money as whole units, so that 0.1 + 0.2 + 0.7 fits a budget of 1."""

import math
from decimal import Decimal

import numpy as np

from podium.errors import InputError
from podium.jury.arrays import Floats

# A budget that was itself added up in floats may fall short by this share.
FLOAT_NOISE = Decimal("1e-14")


class Prices:
    """The unit is the largest that divides every price, read to 14 digits of the dearest."""

    def __init__(self, prices: Floats) -> None:
        dearest = max(float(prices.max()), 1e-200)
        self._digits = min(14 - math.ceil(math.log10(dearest)), 18 - math.ceil(math.log10(dearest * len(prices))))
        scaled = prices * 10.0**self._digits
        fine = np.rint(scaled).astype(np.int64)
        if len(lost := prices[np.abs(fine - scaled) > 1e-4 * scaled]):
            raise InputError(
                f"The prices {lost[0]:g} and {dearest:g} are too far apart to be added exactly. "
                "Round the small one, or remove the dear candidate."
            )
        self._unit = max(int(np.gcd.reduce(fine)), 1)
        self.units = fine // self._unit
        self.total = int(self.units.sum())

    def afforded(self, budget: float) -> int:
        fine = Decimal(repr(budget)).scaleb(self._digits) * (1 + FLOAT_NOISE)
        return min(round(fine) // self._unit, self.total)

    def amount(self, units: int) -> float:
        return float(Decimal(int(units) * self._unit).scaleb(-self._digits))
