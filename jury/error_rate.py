"""The error rate of a given jury."""

import math

import numpy as np
from numpy.typing import ArrayLike

from podium.config.jury import JuryOptions, Voting
from podium.errors import InputError
from podium.jury.majority import majority_log_error


def jury_error_rate(error_rates: ArrayLike, *, voting: Voting = "majority", log10: bool = False) -> float:
    """The chance that independent jurors with these error rates reach the wrong decision.

    With `log10`, its logarithm, which is accurate also where the chance is too small for a float.
    """
    try:
        rates = np.array(error_rates, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("Error rates must be a list of numbers from 0 to 1, such as [0.1, 0.2, 0.2].") from None
    if rates.ndim != 1 or not len(rates):
        raise InputError("Give a flat list with the error rate of at least one juror.")
    if len(outside := np.flatnonzero(~((rates >= 0) & (rates <= 1)))):
        raise InputError(f"Juror {outside[0] + 1} has the error rate {rates[outside[0]]:g}. Rates lie from 0 to 1.")
    if voting != "majority":
        from podium.jury.weighted import weighted_error

        JuryOptions.parse({"voting": voting})
        log_error = weighted_error(rates).log_error
    elif len(rates) % 2:
        log_error = majority_log_error(rates)
    else:
        raise InputError(
            f"A majority jury has an odd size, and {len(rates)} jurors can tie. "
            'Add or remove one, or use voting="weighted".'
        )
    return log_error / math.log(10) if log10 else math.exp(log_error)
