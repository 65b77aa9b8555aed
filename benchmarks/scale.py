"""Grouping at a million people. The generated inputs take about 8 GB of disk."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.grouping import grouped, ratings_files
from benchmarks.harness import Row, cached, workload_file

PEOPLE = 1_000_000
PEOPLE_AT_ONCE = 50_000


def write_million(path: Path) -> None:
    """200 properties each: 120 scores, 50 scales and 30 categories."""
    rng = np.random.default_rng(0)
    answers = pl.Series([f"answer {letter}" for letter in "abcdefghijklmnopqrst"])
    with path.open("wb") as out:
        for start in range(0, PEOPLE, PEOPLE_AT_ONCE):
            columns = {"id": [f"u{person}" for person in range(start, start + PEOPLE_AT_ONCE)]}
            columns |= {f"s{at}": (rng.random(PEOPLE_AT_ONCE) ** (1 + at % 3)).round(4) for at in range(120)}
            columns |= {f"q{at}": rng.integers(1, 6, PEOPLE_AT_ONCE) for at in range(50)}
            columns |= {f"c{at}": answers.gather(rng.integers(0, 2 + at % 19, PEOPLE_AT_ONCE)) for at in range(30)}
            if path.suffix == ".csv":
                pl.DataFrame(columns).write_csv(out, include_header=not start)
            else:
                pl.DataFrame(columns).write_ndjson(out)


def run() -> Iterator[Row]:
    small, large = grouped(workload_file("yelp"), repeats=3), grouped(workload_file("yelp-x10"))
    note = f"memory grew {(large.megabytes or 0) / (small.megabytes or 1):.1f} times"
    yield Row("group JSON Lines", "CLI", "yelp-x10", large, "the same on yelp", small.seconds, 1 / 13, note)
    for form, name in {"JSON Lines": "million.jsonl", "CSV": "million.csv"}.items():
        cost = grouped(cached(name, write_million))
        yield Row(f"group {form}", "CLI", "a million people, 200 properties each", cost, note="in under 8 GB")
    ratings, items = ratings_files(50_000_000, PEOPLE)
    cost = grouped("--ratings", ratings, "--items", items)
    yield Row("group ratings", "CLI", "50 million ratings by a million people", cost, note="in under 8 GB")
