"""From an instance to the people of a panel: greedy picks, then repair, swaps and proof as the configuration asks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from podium.selection.greedy import fill
from podium.selection.instance import Instance
from podium.selection.seating import Seating
from podium.selection.swap import SWAP_WORK, Effort, improve, repair, step_work

MOST_STARTS = 4
STARTS_WORK = 30_000_000


@dataclass
class Outcome:
    people: list[int]
    """Those who were kept, then the others in the order picked."""
    spare: list[int] = field(default_factory=list)
    """The seats that went by mirror because nobody added to the score."""
    optimal: bool = False
    warnings: list[str] = field(default_factory=list)


def search(instance: Instance) -> Outcome:
    configuration = instance.configuration
    method = configuration.search or ("swap" if configuration.goal == "mirror" else "greedy")
    seating = Seating(instance, instance.kept.tolist())
    spare = fill(seating, instance.size, seating.fitting)
    if method == "greedy" and not seating.breach():
        return Outcome(seating.people, spare)

    seats = range(len(instance.kept), instance.size)
    if seating.quotas and seating.breach() and not repair(seating, seats):
        from podium.selection.feasibility import meet_quotas

        seating = Seating(instance, meet_quotas(instance, seating.quotas))
    effort = Effort(SWAP_WORK)
    people, settled = _swap(instance, seating.people, effort)
    if configuration.goal == "mirror":
        others = (_swap(instance, start, effort)[0] for start in _other_starts(instance))
        people = max([people, *others], key=instance.totals)
    optimal = False
    if method == "exact":
        from podium.selection.exact import solve_exactly

        people, optimal = (people, True) if _saturates(instance, people) else solve_exactly(instance, people)

    outcome = in_greedy_order(instance, people)
    if outcome.spare:
        seating = Seating(instance, outcome.people)
        seating.compare_by([*instance.scores, instance.mirror])
        improve(seating, outcome.spare, effort)
        outcome = in_greedy_order(instance, seating.people)
    outcome.optimal = optimal
    if not optimal and (method == "exact" or not settled):
        outcome.warnings.append(
            f"The {method} search reached its effort limit, so a better panel may exist. "
            "Score fewer properties, or raise PODIUM_SEARCH_EFFORT."
        )
    return outcome


def in_greedy_order(instance: Instance, people: list[int]) -> Outcome:
    """A given panel, in the order that Algorithm 1 would pick it from among its members."""
    members = set(people)
    seating = Seating(instance, [person for person in instance.kept.tolist() if person in members])
    spare = fill(seating, len(members), lambda: np.array(sorted(members.difference(seating.people)), dtype=np.uint32))
    return Outcome(seating.people, spare)


def rank_reserves(instance: Instance, people: list[int]) -> list[int]:
    """Those who would be picked next if the panel were larger. Quotas are met when a seat is refilled."""
    if not (wanted := instance.configuration.reserves):
        return []
    seating = Seating(instance, people)
    seating.compare_by(instance.split(instance.goal_for(instance.seats + wanted)))
    fill(seating, len(people) + wanted, seating.free)
    return seating.people[len(people) :]


def _swap(instance: Instance, people: list[int], effort: Effort) -> tuple[list[int], bool]:
    """A panel at least as good that no exchange improves, and whether the effort sufficed."""
    seats = range(len(instance.kept), instance.size)
    if instance.configuration.goal == "mirror":
        smoothed = Seating(instance, people)
        smoothed.compare_by([*instance.scores[:-1], instance.scores[-1]._replace(squared=True)])
        improve(smoothed, seats, Effort(SWAP_WORK // 2))
        people = max(people, smoothed.people, key=instance.totals)
    seating = Seating(instance, people)
    return seating.people, improve(seating, seats, effort)


def _other_starts(instance: Instance) -> Iterator[list[int]]:
    """Mirror's first picks are mostly ties, so other lots lead to other local optima. Worth it where it is cheap."""
    pass_work = instance.size * step_work(instance.index) + max(instance.size // 8, 2) * len(
        instance.index.links.groups
    )
    for attempt in range(1, min(MOST_STARTS, STARTS_WORK // pass_work)):
        seating = Seating(instance, instance.kept.tolist(), attempt)
        fill(seating, instance.size, seating.fitting)
        if not seating.breach() or repair(seating, range(len(instance.kept), instance.size)):
            yield seating.people


def _saturates(instance: Instance, people: list[int]) -> bool:
    """Whether seating everyone would score no more."""
    return instance.totals(people) == instance.totals(instance.eligible)
