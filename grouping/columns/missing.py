"""Which cells mean unknown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from podium.errors import Problem
from podium.grouping.columns.column import ReadColumn
from podium.grouping.columns.values import Values, keys_of

# ISO 3166-1, with UK, EU and XK, which are in use beside it.
COUNTRY_CODES = frozenset(
    first + second
    for first, seconds in {
        "A": "DEFGILMOQRSTUWXZ", "B": "ABDEFGHIJLMNOQRSTVWYZ", "C": "ACDFGHIKLMNORUVWXYZ", "D": "EJKMOZ",
        "E": "CEGHRSTU", "F": "IJKMOR", "G": "ABDEFGHILMNPQRSTUWY", "H": "KMNRTU", "I": "DELMNOQRST", "J": "EMOP",
        "K": "EGHIMNPRWYZ", "L": "ABCIKRSTUVY", "M": "ACDEFGHKLMNOPQRSTUVWXYZ", "N": "ACEFGILOPRUZ", "O": "M",
        "P": "AEFGHKLMNRSTWY", "Q": "A", "R": "EOSUW", "S": "ABCDEGHIJKLMNORSTVXYZ", "T": "CDFGHJKLMNORTVWZ",
        "U": "AGKMSYZ", "V": "ACEGINU", "W": "FS", "X": "K", "Y": "ET", "Z": "AMW",
    }.items()
    for second in seconds
)  # fmt: skip
REGION_CODES = frozenset({"EU", "EMEA", "APAC", "LATAM"})
CONTINENT_CODES = frozenset({"AF", "AN", "AS", "EU", "OC", "SA"})
LOW_CODES = frozenset({-1, -2, -7, -8, -9, -77, -88, -98, -99, -999, -9999})
HIGH_CODES = frozenset({99, 999, 9999, 99999})


def known_values(values: Values, header: str, codes: tuple[str, ...]) -> Values:
    """`values` without the usual markers of a missing answer and without `codes`."""
    missing = values.vocabulary.missing[values.held]
    if missing.any() and np.isnan(values.vocabulary.numbers[values.held[~missing]]).any():
        for answer in _real_answers(header.lower(), values.only(~missing).sample):
            missing &= (values.texts.str.to_uppercase() != answer).to_numpy()
    if codes:
        numbers = values.vocabulary.numbers[values.held]
        missing |= listed_numbers(numbers, codes)
        if np.isnan(numbers).any():
            missing |= values.keys.is_in(_code_keys(codes)).to_numpy()
    return values.only(~missing)


def _real_answers(header: str, others: list[str]) -> Iterable[str]:
    """The markers that mean something beside the `others`: Namibia or North America, and minus beside plus."""
    codes = {text.upper() for text in others}
    countries = len(codes & COUNTRY_CODES) >= 0.9 * len(codes) and not ("state" in header or "province" in header)
    continents = len(codes) > 1 and codes <= CONTINENT_CODES
    if (countries and (len(codes) > 1 or "countr" in header)) or continents or codes & REGION_CODES:
        yield "NA"
    if "+" in codes:
        yield from ("-", "--")


def listed_numbers(numbers: NDArray[np.float64], codes: tuple[str, ...]) -> NDArray[np.bool_]:
    listed = np.zeros(len(numbers), dtype=np.bool_)
    for code in codes:
        with suppress(ValueError):
            listed |= numbers == float(code)
    return listed


@lru_cache(maxsize=64)
def _code_keys(codes: tuple[str, ...]) -> list[str]:
    return keys_of(codes)


def likely_codes(columns: Sequence[ReadColumn]) -> list[Problem]:
    """Point out numbers that stand apart from the answers as missing codes do. A vote of -1, 0 or 1 does not."""
    suspects: dict[int, list[str]] = defaultdict(list)
    remote = set()
    for column in columns:
        numbers = column.numbers
        if numbers is None or column.kind != "number" or column.role != "diversify" or not len(numbers):
            continue
        low, high = float(numbers.min()), float(numbers.max())
        if low in LOW_CODES and high > min(-low, 5) - 5 * (low < -5) and not ((numbers > low) & (numbers < 0)).any():
            suspects[int(low)].append(column.name)
            if numbers[numbers > low].min() >= 10:  # such as an age
                remote.add(int(low))
        if high in HIGH_CODES and low < high / 3 and not ((numbers < high - 2) & (numbers > high / 3)).any():
            suspects[int(high)].append(column.name)
    return [
        Problem(
            f"{code} stands apart from the other answers in {_some(names)}. If it means no answer, add "
            f'"missing": [{code}] to the grouping.'
        )
        for code, names in suspects.items()
        if len(names) >= 3 or abs(code) >= 99 or code in remote
    ]


def _some(names: list[str]) -> str:
    return f"column {names[0]!r}" if len(names) == 1 else f"{len(names):,} columns, such as {names[0]!r}"
