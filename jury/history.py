"""Error rates from past answers, against gold answers or against those inferred from the crowd."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from podium.errors import InputError
from podium.jury.arrays import Floats, Integers
from podium.jury.dawid_skene import infer_truth
from podium.jury.sources import (
    PERSON,
    Reader,
    meanings,
    plain_labels,
    refuse_blanks,
    refuse_rows,
    refuse_third_label,
)
from podium.tables.cells import quoted
from podium.tables.fields import pick_fields
from podium.tables.read import TableSource
from podium.tables.table import Table

TASK = ["task id", "question", "question id", "item", "item id", "hit id", "example", "example id", "object"]
LABEL = ["answer", "response", "vote", "judgment", "judgement", "annotation", "prediction", "choice"]
TRUTH = ["gold", "true label", "gold label", "ground truth", "correct answer", "true answer", "label", "answer"]


@dataclass(frozen=True)
class History:
    """Who answered which task, and how. `workers`, `tasks` and `agreements` have one entry for each answer."""

    ids: pl.Series
    workers: Integers
    tasks: Integers
    agreements: Floats
    """1 for the likelier answer to the task, −1 for the other."""
    certainties: Floats
    """For each task: 1 if its answer is known, down to 0 if both are equally likely."""
    inferred: bool

    def wrong(self) -> Floats:
        """For each answer, the chance that it is wrong."""
        return (1 - self.agreements * self.certainties[self.tasks]) / 2

    def answered(self) -> Integers:
        return np.bincount(self.workers, minlength=len(self.ids))

    def rates(self) -> Floats:
        return smoothed_rates(np.bincount(self.workers, self.wrong(), len(self.ids)), self.answered())

    def of(self, workers: Integers) -> "History":
        """The history of these workers alone, numbered in this order."""
        numbers = np.full(len(self.ids), -1)
        numbers[workers] = np.arange(len(workers))
        kept = numbers[self.workers] >= 0
        return replace(
            self,
            ids=self.ids[workers],
            workers=numbers[self.workers[kept]],
            tasks=self.tasks[kept],
            agreements=self.agreements[kept],
        )


def smoothed_rates(wrong: Floats | Integers, answered: Integers) -> Floats:
    """Empirical Bayes: each rate is drawn towards the crowd's, the more so the less that workers really differ.

    The beta prior is fitted by moments, and counts for no fewer answers than the two of Laplace's rule.
    """
    total, seen = float(answered.sum()), answered > 0
    if seen.sum() < 3:  # too few to be a crowd
        return (wrong + 1) / (answered + 2)
    mean = (float(wrong.sum()) + 1) / (total + 2)
    spread = float(((wrong - mean * answered)[seen] ** 2 / answered[seen]).sum()) / (mean * (1 - mean))
    by_chance = int(seen.sum()) - 1
    room = total - float((answered**2).sum()) / total - by_chance
    strength = 2.0
    if room > 0:
        strength = max(min(room / max(spread - by_chance, 1e-9) - 1, total), strength)
    return (wrong + strength * mean) / (answered + strength)


def read_history(answers: TableSource, truth: TableSource | None, reader: Reader) -> History:
    table = reader.table(answers, "The list of answers")
    table = _labelled(pick_fields(table, {"task": TASK, "worker": PERSON, "label": LABEL}), ["task", "worker"], "label")
    cells = table.cells
    if truth is not None:
        gold = reader.table(truth, "The list of right answers")
        gold = _labelled(pick_fields(gold, {"task": [*TASK, "id"], "truth": TRUTH}), ["task"], "truth")
        refuse_third_label(f"{table.source} and {gold.source}", pl.concat([cells["label"], gold.cells["truth"]]))
        cells = cells.join(gold.cells, on="task")
        if not cells.height:
            raise InputError(f"No task in {gold.source} was answered in {table.source}. Check that their ids match.")
        if unanswered := gold.cells.height - cells["task"].n_unique():
            reader.warnings.append(f"Nobody answered {unanswered:,} of the tasks in {gold.source}.")
        if unrated := table.cells["worker"].n_unique() - cells["worker"].n_unique():
            reader.warnings.append(f"{unrated:,} of the workers answered no task with a truth, and were left out.")

    # Numbered and sorted by name, so that the order of the rows changes nothing.
    ids = cells["worker"].unique().sort()
    if len(alike := ids.filter(ids.str.to_lowercase().is_duplicated())):
        reader.warnings.append(f"Workers whose names differ only in case, such as {quoted(alike[0])}, were kept apart.")
    cells = cells.with_columns(pl.col("worker", "task").rank("dense").cast(pl.Int64) - 1).sort("worker", "task")
    workers, tasks = cells["worker"].to_numpy(), cells["task"].to_numpy()
    labels = meanings(cells["label"])
    if truth is not None:
        agreements = np.where((labels == meanings(cells["truth"])).to_numpy(), 1.0, -1.0)
        return History(ids, workers, tasks, agreements, np.ones(tasks.max() + 1), inferred=False)
    if np.bincount(tasks).max() < 3:
        raise InputError(
            f"No task in {table.source} has three answers, so nothing tells who was right. Give the truth as well."
        )
    votes = np.where((labels == labels.max()).to_numpy(), 1.0, -1.0)
    leanings = 2 * infer_truth(workers, tasks, votes > 0) - 1
    return History(ids, workers, tasks, np.where(leanings[tasks] < 0, -votes, votes), np.abs(leanings), inferred=True)


def _labelled(table: Table, keys: list[str], label: str) -> Table:
    """The rows that have a label, each once."""
    labels = plain_labels(table.cells[label])
    answered = labels.is_not_null()
    if not answered.any():
        raise InputError(f"{table.source} has nothing in its column {label!r}.")
    cells = table.cells.with_columns(labels, pl.col(keys).str.normalize("NFKC"))
    cells = cells.with_columns(pl.col("task").str.replace(r"^(\d+)\.0$", "$1"))  # as pandas writes a column with gaps
    kept = answered & cells.select(pl.struct(*keys, meanings(labels)).is_first_distinct()).to_series()
    table = replace(table, cells=cells.filter(kept), row_numbers=table.row_numbers.filter(kept))
    refuse_blanks(table, *keys)
    refuse_third_label(table.source, table.cells[label])
    repeated = ~table.cells.select(pl.struct(keys).is_first_distinct()).to_series()
    earlier = f"an earlier row for the same {' and '.join(keys)}"
    refuse_rows(table, repeated, label, lambda cell: f"{cell} contradicts {earlier}. Keep one of them.")
    return table
