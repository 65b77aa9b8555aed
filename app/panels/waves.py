"""A panel and the waves that followed it share a series. Nobody has a seat in two of them."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import select

from podium.app.datasets.view import View, open_view
from podium.app.store.database import reading
from podium.app.store.rows import PanelRow


def series_of(row: PanelRow) -> list[PanelRow]:
    with reading() as db:
        return list(db.scalars(select(PanelRow).filter_by(dataset_id=row.dataset_id, series=row.series)))


def ids_in(view: View, wave: PanelRow, ids: Iterable[str | None]) -> set[str]:
    """The ids that people of `wave` have in the version of `view`."""
    here, there = view.folder, open_view(wave.dataset_id, view.caller, wave.version).folder
    people = there.with_ids(ids)
    return set(here.ids(people if there is here else here.match(there.identify(people))))


def in_other_waves(row: PanelRow, view: View) -> set[str]:
    others = (wave for wave in series_of(row) if wave.id != row.id)
    return {id for wave in others for id in ids_in(view, wave, (each["id"] for each in wave.members))}


def no_longer_listed(then: View) -> set[str]:
    """The people of an earlier version whom the current one lacks, where that can be told."""
    old, new = then.folder, open_view(then.row.id, then.caller).folder
    if new is old or not new.can_follow(old):
        return set()
    if new.numbering == old.numbering:
        return set(old.dataset.ids.filter(new.dataset.look_up(old.dataset.ids) < 0))
    return set(old.ids(np.setdiff1d(old.addresses["person"].to_numpy(), old.with_emails(new.addresses["email"]))))
