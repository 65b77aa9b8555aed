"""The jury error rate of a majority vote (Cao, She, Tong and Chen, "Whom to Ask?", VLDB 2012).

Errors are natural logarithms, since a large jury's error rate is far below the smallest float.
"""

import math

import numpy as np

from podium.jury.arrays import Floats

SMALL_JURY = 128
BLOCK = 16


def majority_log_error(rates: Floats) -> float:
    """log P(more than half of an odd jury err)."""
    needed = len(rates) // 2 + 1
    if len(rates) <= SMALL_JURY:
        error = float(_wrong_counts(rates)[needed:].sum())
        if error > 1e-280:
            return min(math.log(error), 0.0)
    unsure = rates[(rates > 0) & (rates < 1)]
    needed -= int(np.count_nonzero(rates == 1))
    if needed <= 0:
        return 0.0
    if needed > len(unsure):
        return -math.inf
    if unsure.sum() < needed - 0.5:
        return _log_tail(unsure, 1 - unsure, needed)
    return math.log1p(-math.exp(_log_tail(1 - unsure, unsure, len(unsure) - needed + 1)))


def paley_zygmund_bounds(rates: Floats) -> Floats:
    """Lower bounds on the error of the first 1, 3, 5… jurors. 0 where the inequality does not apply."""
    mean = np.cumsum(rates)[::2]
    variance = np.cumsum(rates * (1 - rates))[::2]
    # It holds only where more than a bare majority are expected to err.
    excess = np.maximum(mean - np.arange(1, len(mean) + 1), 0) ** 2
    bounds: Floats = np.divide(excess, excess + variance, out=np.zeros(len(mean)), where=excess > 0)
    return bounds


def tilt_towards(log_odds: Floats, wrong: float) -> float:
    """What to add to every juror's log-odds of erring so that `wrong` of them are expected to err."""
    even = math.log(wrong / (len(log_odds) - wrong))
    low, high = even - float(log_odds.max()), even - float(log_odds.min())
    tilt = even - float(log_odds.mean())
    while True:
        rates = 0.5 + 0.5 * np.tanh((log_odds + tilt) / 2)
        surplus = float(rates.sum()) - wrong
        if abs(surplus) < 0.05:
            return tilt
        low, high = (low, tilt) if surplus > 0 else (tilt, high)
        newton = tilt - surplus / max(float((rates * (1 - rates)).sum()), 1e-9)
        tilt = newton if low < newton < high else (low + high) / 2


def _wrong_counts(rates: Floats) -> Floats:
    """The dynamic programme: the distribution of how many err, for each column of `rates`."""
    chances = np.zeros((len(rates) + 1, *rates.shape[1:]))
    chances[0] = 1
    for rate, right in zip(rates, 1 - rates, strict=True):
        erring = chances[:-1] * rate
        chances *= right
        chances[1:] += erring
    return chances


def _log_tail(wrong: Floats, right: Floats, needed: int) -> float:
    """log P(at least `needed` err), where fewer are expected to.

    An FFT is accurate only near a distribution's peak, so the peak is first moved to `needed` by exponential tilting.
    """
    log_wrong, log_right = np.log(wrong), np.log(right)
    tilt = tilt_towards(log_wrong - log_right, needed - 0.5)
    log_scales = np.logaddexp(log_right, log_wrong + tilt)
    # Hoeffding's inequality leaves less than 1e-21 of the tilted distribution beyond this distance from its mean.
    reach = math.ceil(5 * math.sqrt(len(wrong))) + 1
    period = 1 << (2 * reach).bit_length()
    chances = _convolve(np.exp(log_wrong + tilt - log_scales), period)
    beyond = np.arange(min(reach, len(wrong) - needed) + 1)
    tail = float((chances[(needed + beyond) % period] * np.exp(-tilt * beyond)).sum())
    return float(log_scales.sum()) - tilt * needed + math.log(tail)


def _convolve(rates: Floats, period: int) -> Floats:
    """Divide and conquer: the distribution of how many err, modulo `period`."""
    size = BLOCK - 1
    parts = _wrong_counts(np.pad(rates, (0, -len(rates) % size)).reshape(size, -1)).T
    while 2 * parts.shape[1] < period and len(parts) > 1:
        spectra = np.fft.rfft(parts, 2 * parts.shape[1])
        half = len(parts) // 2
        spectra[-half:] *= spectra[:half]
        parts = np.fft.irfft(spectra[half:])
    return np.fft.irfft(np.fft.rfft(parts, period).prod(axis=0))
