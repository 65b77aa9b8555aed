"""A selected panel. Its explanations are computed when first asked for."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from podium.selection import comparisons
from podium.selection.bound import upper_bound
from podium.selection.coverage import TOP_GROUPS, GroupCoverage
from podium.selection.export import panel_table
from podium.selection.instance import Instance
from podium.selection.lazy import lazy
from podium.selection.results import (
    Distribution,
    Grid,
    GroupExplanation,
    GroupOrder,
    GroupPage,
    GroupStatus,
    Member,
    PanelResult,
    Person,
    PersonExplanation,
    QuotaUse,
    RandomComparison,
    SizePoint,
    Suggestion,
)
from podium.selection.search import Outcome, rank_reserves, search
from podium.selection.suggestions import suggest_refinements
from podium.selection.why import GROUPS_SHOWN, explain_person
from podium.tables.write import format_of, write_table

GROUPS_ADDED = 3


class Panel:
    def __init__(self, instance: Instance, outcome: Outcome) -> None:
        self.instance, self._outcome = instance, outcome
        self.dataset, self.configuration = instance.dataset, instance.configuration
        self.people = outcome.people
        """Their numbers in the index, in the order picked."""

    def __repr__(self) -> str:
        return f"<Panel of {len(self.people)}, score {self.score}>"

    def __len__(self) -> int:
        return len(self.people)

    @lazy
    def ids(self) -> list[str]:
        return self.dataset.ids.gather(self.people).to_list()

    @property
    def score(self) -> float | None:
        """Without the priority groups. None under ebs."""
        return self.instance.goal.shown(self.totals[-1])

    @property
    def priority_score(self) -> float | None:
        return self.instance.goal.shown(sum(self.totals[:-1]))

    @property
    def drift(self) -> float:
        """How far the panel's shares are from the population's, from 0 to 1."""
        return self.coverage.drift

    @property
    def bound(self) -> float | None:
        """No panel scores more; with priority groups, no panel has a higher `priority_score`."""
        return None if self._bound is None else self.instance.goal.shown(self._bound)

    @property
    def optimal(self) -> bool:
        """Whether it was proved that no panel is better."""
        return self._outcome.optimal or self.totals == [self._bound]

    @property
    def warnings(self) -> list[str]:
        warnings = [*(self.instance.quotas.warnings if self.instance.quotas else ()), *self._outcome.warnings]
        if self.configuration.targets:
            warnings += self.instance.idle_targets()
        if len(self.reserves) < (wanted := self.configuration.reserves):
            warnings.append(f"Only {len(self.reserves):,} of {wanted:,} reserves: nobody else is eligible.")
        return warnings

    @lazy
    def reserves(self) -> list[int]:
        return rank_reserves(self.instance, self.people)

    @lazy
    def totals(self) -> list[int]:
        """The exact value of each of the instance's scores."""
        return [score.total(self.coverage.counts, self.coverage.seated) for score in self.instance.scores]

    @lazy
    def coverage(self) -> GroupCoverage:
        return GroupCoverage(self.instance, self.people)

    def to_dict(self, group_limit: int | None = None) -> PanelResult:
        return {
            "people": self._members(),
            "reserves": self.describe(self.reserves),
            "score": self.score,
            "priority_score": self.priority_score,
            "bound": self.bound,
            "optimal": self.optimal,
            "drift": self.drift,
            "population": self.instance.index.population,
            "eligible": len(self.instance.eligible),
            "top_coverage": self.coverage.coverage(TOP_GROUPS),
            "coverage": self.coverage.coverage(),
            "quotas": self._quota_uses(),
            "warnings": self.warnings,
            **self.groups(limit=group_limit),
        }

    def groups(
        self,
        search: str = "",
        status: GroupStatus | None = None,
        order: GroupOrder = "weight",
        offset: int = 0,
        limit: int | None = None,
    ) -> GroupPage:
        """The groups whose names hold every word of `search`, with their required and actual counts."""
        return self.coverage.page(search, status, order, offset, limit)

    def missing(self, limit: int = 10) -> list[GroupExplanation]:
        """The largest groups that have eligible people but no member."""
        return self.groups(status="missing", order="size", limit=limit)["groups"]

    def distribution(self, name: str) -> Distribution:
        """One property in the population and in the panel."""
        return self.coverage.distribution(name)

    def why(self, person_id: str) -> PersonExplanation:
        """Why this person is in the panel, or why not."""
        return explain_person(self, int(self.dataset.find([str(person_id)])[0]))

    def suggestions(self, limit: int = 3) -> list[Suggestion]:
        return suggest_refinements(self, limit)

    def by_size(self) -> list[SizePoint]:
        return comparisons.by_size(self)

    def against_random(self, draws: int = 100) -> RandomComparison:
        return comparisons.against_random(self, draws)

    def grid(self, limit: int = 30) -> Grid:
        """The members against the groups with the most weight."""
        groups = self.coverage.relevant[:limit]
        inside = (self.instance.index.in_any([group])[self.people] for group in groups.tolist())
        return {
            "people": self.describe(self.people),
            "groups": self.coverage.explain(groups),
            "members": [np.flatnonzero(row).tolist() for row in inside],
        }

    def changed(self, **keys: Any) -> "Panel":
        """Select again with some configuration keys changed."""
        instance = Instance(self.dataset, self.configuration.changed(**keys))
        return Panel(instance, search(instance))

    def replace(self, declined: str | int | Iterable[str | int]) -> "Panel":
        """Keep everyone else, and fill the gaps that those who declined leave."""
        gone = self.configuration.changed(exclude=declined).exclude
        staying = [person_id for person_id in self.ids if person_id not in gone]
        return self.changed(keep=staying, exclude=[*self.configuration.exclude, *gone])

    def next_wave(self) -> "Panel":
        """New people, who fill what this panel and those before it missed."""
        return self.changed(keep=(), earlier=[*self.configuration.earlier, *self.ids])

    def table(self) -> pl.DataFrame:
        """The members and reserves with their original columns."""
        return panel_table(self.dataset, self.people, self.reserves)

    def save(self, path: str | Path) -> None:
        """Write `table()` as CSV, xlsx or JSON, by the file's name."""
        Path(path).write_bytes(write_table(self.table(), format_of(path)))

    def describe(self, people: Sequence[int]) -> list[Person]:
        ids, names = self.dataset.ids, self.dataset.names
        return [{"id": ids[person], "name": names[person]} for person in people]

    def seat_of(self, position: int) -> Literal["picked", "kept", "spare"]:
        if self.people[position] in self.instance.kept:
            return "kept"
        return "spare" if position in self._outcome.spare else "picked"

    @lazy
    def _bound(self) -> int | None:
        if self._outcome.optimal:
            return self.totals[0]
        return upper_bound(self.instance, self.totals[0]) if self.configuration.certify else None

    def _members(self) -> list[Member]:
        """The user explanations of Definition 5.1."""
        instance, members = self.instance, list[Member]()
        counts, seated = instance.count_with_earlier([])
        for position, person in enumerate(self.describe(self.people)):
            groups = instance.index.groups_of(self.people[position])
            margins, base = instance.goal.margins(counts, seated + position)
            heaviest = self.coverage.heaviest(groups, instance.scored)
            added = [
                instance.index.descriptions[group] for group in heaviest[counts[heaviest] == 0][:GROUPS_ADDED].tolist()
            ]
            counts[groups] += 1
            members.append(
                {
                    **person,
                    "gain": instance.goal.shown(base + int(margins[groups].sum())),
                    "seat": self.seat_of(position),
                    "groups": self.coverage.explain(heaviest[:GROUPS_SHOWN]),
                    "adds": [
                        {"property": owner.name, "bucket": each.key, "label": each.label} for owner, each in added
                    ],
                }
            )
        return members

    def _quota_uses(self) -> list[QuotaUse]:
        if not (quotas := self.instance.quotas):
            return []
        counts = (quotas.least, quotas.most, quotas.held(self.instance.eligible), quotas.held(self.people))
        return [
            {**group, "min": least, "max": most, "pool": pool, "actual": actual}
            for group, (least, most, pool, actual) in zip(quotas.groups, np.column_stack(counts).tolist(), strict=True)
        ]
