"""What a claim's test found on each data set."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.experiments.studies import Study


class Finding(NamedTuple):
    holds: bool | None
    """None where the difference is within chance."""
    measured: float | str


class Verdict(NamedTuple):
    claim: str
    test: str
    findings: dict[str, Finding]
    measured: str

    def where(self, holds: bool | None) -> list[str]:
        return [name for name, finding in self.findings.items() if finding.holds is holds]


def judged(
    claim: str, test: str, studies: Sequence[Study], find: Callable[[Study], Finding], shown: str = ""
) -> Verdict:
    """`shown` is a sentence with a place for the findings' numbers. Without it they are text, and are listed."""
    findings = {study.name: find(study) for study in studies}
    findings = {
        name: each._replace(holds=None if each.holds is None else bool(each.holds)) for name, each in findings.items()
    }
    values = [finding.measured for finding in findings.values()]
    if shown:
        label, _, number = shown.partition("{")
        middle, low, high = (("{" + number).format(pick(values)) for pick in (np.median, min, max))
        measured = f"{label}median {middle}, from {low} to {high}"
    else:
        measured = (
            "<br>".join(f"{name}: {each.measured}" for name, each in findings.items()) if len(values) > 1 else values[0]
        )
    return Verdict(claim, test, findings, str(measured))
