"""Selecting from a stored dataset: as the library does, but never anyone who is to be left alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from podium.app.datasets import contacts
from podium.app.datasets.folders import open_versions
from podium.app.datasets.view import View, open_view
from podium.config.configuration import Configuration
from podium.errors import ConfigurationError
from podium.selection.panel import Panel
from podium.selection.results import PersonExplanation
from podium.selection.select import select


class Selection(NamedTuple):
    view: View
    rest_days: int
    panel: Panel

    def why(self, person_id: str) -> PersonExplanation:
        answer = self.panel.why(person_id)
        if not answer["selected"] and (reason := why_unavailable(self.view, self.rest_days, person_id)):
            return {**answer, "reason": "excluded", "message": f"They {reason}.", "exchange": None}
        return answer


def why_unavailable(view: View, rest_days: int, person_id: str) -> str | None:
    person = view.dataset.find([person_id])[0]
    if person in contacts.opted_out(view):
        return "have opted out"
    return f"were invited in the last {rest_days} days" if person in contacts.resting(view, rest_days) else None


def without_leavers(view: View, configuration: Configuration) -> Configuration:
    """Excluding somebody who has left the dataset is no mistake. An id that was never in it still is."""
    named = [*configuration.exclude, *configuration.earlier]
    if not (unknown := [id for id, at in zip(named, view.dataset.look_up(named), strict=True) if at < 0]):
        return configuration
    left: set[str] = set()
    for version, folder in open_versions(view.row.id):
        if folder.can_follow(view.folder):
            then = open_view(view.row.id, view.caller, version.number).dataset
            found = (people := then.look_up(unknown))[people >= 0].astype(np.uint32)
            renamed = folder.match(view.folder.identify(view.folder.match(folder.identify(found))))
            left |= set(then.ids.gather(np.setdiff1d(found, renamed)))
    changes = {key: tuple(id for id in getattr(configuration, key) if id not in left) for key in ("exclude", "earlier")}
    return configuration.model_copy(update={key: ids for key, ids in changes.items() if getattr(configuration, key)})


def leaving_alone(
    view: View, configuration: Configuration, rest_days: int, seated: Sequence[str] = ()
) -> Configuration:
    """`configuration`, excluding whoever opted out or is resting. `seated` are kept even if resting."""
    unavailable = contacts.unavailable(view, rest_days)
    if not len(unavailable) and not seated:
        return configuration
    ids = view.dataset.ids.gather(np.setdiff1d(unavailable, view.dataset.find(list(seated)))).to_list()
    if barred := set(ids).intersection(configuration.keep):
        reason = why_unavailable(view, rest_days, min(barred))
        raise ConfigurationError(
            f"keep names {min(barred)!r}, but they {reason}. Remove them from keep.",
            code="unavailable_person",
        )
    return configuration.model_copy(
        update={"keep": (*seated, *configuration.keep), "exclude": (*configuration.exclude, *ids)}
    )


def select_from(view: View, configuration: Configuration, rest_days: int | None) -> Selection:
    """The explanations of a panel come as further requests, so the last few panels are remembered."""
    days = view.row.rest_days if rest_days is None else rest_days
    allowed = leaving_alone(view, without_leavers(view, configuration), days)
    key = (view.hidden, allowed.model_dump_json())
    return Selection(view, days, view.folder.panels.get(key, lambda: select(view.dataset, allowed)))
