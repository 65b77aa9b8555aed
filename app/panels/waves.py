"""A panel and the waves that followed it share a series. Nobody has a seat in two of them."""

from collections.abc import Iterable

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
