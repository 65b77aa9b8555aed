"""Answers to "why this person?" and "why not that one?"."""

from typing import TYPE_CHECKING, Any

import numpy as np

from podium.grouping.index import Integers
from podium.selection.coverage import MISSING, PARTIAL
from podium.selection.quotas import NO_HOUSEHOLD
from podium.selection.results import Exchange, PersonExplanation

if TYPE_CHECKING:
    from podium.selection.panel import Panel

GROUPS_SHOWN = 10


def explain_person(panel: "Panel", person: int) -> PersonExplanation:
    return _why(panel, person) if person in panel.people else _why_not(panel, person)


def _why(panel: "Panel", person: int) -> PersonExplanation:
    instance, coverage = panel.instance, panel.coverage
    alone = coverage.heaviest(instance.index.groups_of(person), instance.scored & (coverage.counts == 1))
    lost = _cost(panel, [other for other in panel.people if other != person])[-1]
    seat = panel.seat_of(panel.people.index(person))
    opening = {
        "kept": "You kept them in the panel.",
        "spare": "Everything within reach was covered already, so they were picked to resemble the population.",
        "picked": "",
    }[seat]
    groups = f"They are the only member in {_counted(len(alone), 'group')}." if len(alone) else ""
    score = f"Without them the score falls by {_figure(lost)}." if lost else ""
    message = " ".join(filter(None, [opening, groups, score])) or "Other members share each of their groups."
    return _answer(panel, person, seat, message, alone, score_lost=lost)


def _why_not(panel: "Panel", person: int) -> PersonExplanation:
    instance, coverage = panel.instance, panel.coverage
    uncovered = np.isin(coverage.statuses, (PARTIAL, MISSING))
    groups = coverage.heaviest(instance.index.groups_of(person), uncovered)
    if person in instance.earlier:
        return _answer(panel, person, "earlier", "They were in an earlier wave.", groups)
    if (stopped := instance.filtered.stopped_by(person)) == "exclude":
        return _answer(panel, person, "excluded", "They are excluded.", groups)
    if stopped:
        return _answer(panel, person, "filtered", f'The filter "{stopped}" removed them.', groups)

    seats, obstacle = _open_seats(panel, person)
    if not seats:
        return _answer(panel, person, "blocked", f"They cannot take any one member's seat: {obstacle}.", groups)
    seat = _best_seat(panel, person, seats)
    *first, cost = _cost(panel, [*panel.people[:seat], person, *panel.people[seat + 1 :]])
    exchange: Exchange = {
        "replaces": panel.describe([panel.people[seat]])[0],
        "cost": cost,
        "priority_cost": first[0] if first else None,
    }
    effects = [
        f"{'lower' if change > 0 else 'raise'} the {name} by {_figure(abs(change))}"
        for name, change in (("priority score", exchange["priority_cost"]), ("score", cost))
        if change
    ]
    effect = f", which would {' and '.join(effects) or 'leave the score as it is'}" if cost is not None else ""
    message = f"They would best replace {exchange['replaces']['name']}{effect}."
    return _answer(panel, person, "outscored", message, groups, exchange=exchange)


def _open_seats(panel: "Panel", person: int) -> tuple[list[int], str]:
    """The seats that `person` could take within the limits, and the limit that closed the last ones."""
    instance, members = panel.instance, np.array(panel.people)
    limits = [(~np.isin(members, instance.kept), "every member is kept")]
    homes = instance.households
    if homes is not None and homes[person] != NO_HOUSEHOLD and (housemate := homes[members] == homes[person]).any():
        name = panel.describe(members[housemate].tolist())[0]["name"]
        limits.append((housemate, f"{name} has the same {instance.configuration.one_per} and cannot leave"))
    if quotas := instance.quotas:
        after = (quotas.held(panel.people) + quotas.inside[:, person])[:, None] - quotas.inside[:, members]
        for group, holds in zip(quotas.groups, quotas.breach(after.T).T == 0, strict=True):
            limits.append((holds, f"that would break a quota, such as the one on {group['label']}"))
    still_open = np.ones(len(members), dtype=np.bool_)
    for allowed, obstacle in limits:
        still_open &= allowed
        if not still_open.any():
            return [], obstacle
    return np.flatnonzero(still_open).tolist(), ""


def _best_seat(panel: "Panel", person: int, seats: list[int]) -> int:
    """The seat whose member adds least once `person` has joined."""
    instance, index = panel.instance, panel.instance.index
    counts, seated = instance.count_with_earlier([*panel.people, person])

    def loss(seat: int) -> list[Any]:
        groups = index.groups_of(panel.people[seat])
        without = counts.copy()
        without[groups] -= 1
        losses: list[Any] = []
        for score in instance.scores:
            margins, base = score.margins(without, seated - 1)
            lost = groups[margins[groups] > 0].astype(np.int64)
            losses.append((-lost).tolist() if score.ranked else base + int(margins[groups].sum()))
        return losses

    return min(reversed(seats), key=loss)


def _cost(panel: "Panel", people: list[int]) -> list[float | None]:
    """How much less `people` score than the panel, on each of its scores."""
    instance = panel.instance
    return [instance.goal.shown(now - then) for now, then in zip(panel.totals, instance.totals(people), strict=True)]


def _answer(
    panel: "Panel",
    person: int,
    reason: Any,
    message: str,
    groups: Integers,
    score_lost: float | None = None,
    exchange: Exchange | None = None,
) -> PersonExplanation:
    return {
        **panel.describe([person])[0],
        "selected": person in panel.people,
        "reason": reason,
        "message": message,
        "groups": panel.coverage.explain(groups[:GROUPS_SHOWN]),
        "group_count": len(groups),
        "score_lost": score_lost,
        "exchange": exchange,
    }


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _figure(value: float) -> str:
    return f"{round(value, 3):,}"
