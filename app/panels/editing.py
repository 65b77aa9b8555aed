"""Saving panels, and what follows: statuses, replacements and further waves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import Field
from sqlalchemy.orm import Session

from podium.app.accounts.credentials import Caller
from podium.app.configurations import as_document
from podium.app.datasets import contacts
from podium.app.datasets.view import View, open_view
from podium.app.errors import ServiceError, check_revision
from podium.app.names import MAX_NAME, Name
from podium.app.panels import waves
from podium.app.panels.showing import open_panel, opted_out_ids, seated
from podium.app.selections import leaving_alone, select_from, without_leavers
from podium.app.store.database import get, writing
from podium.app.store.rows import Document, PanelRow, new_id
from podium.config.configuration import Configuration
from podium.config.schema import Schema
from podium.errors import PodiumError
from podium.selection.panel import Panel
from podium.selection.select import select

GROUPS_KEPT = 50


class NewPanel(Schema):
    name: Name
    configuration: Configuration = Field(default_factory=Configuration)
    rest_days: contacts.RestDays | None = None
    """Leave out anyone invited in this many last days. The default is the dataset's."""
    people: list[str] | None = None
    """The ids that you were shown. Nothing is saved if the panel would now be other people."""


class Revision(Schema):
    revision: int
    """The one that you read."""


class PanelChange(Revision):
    name: Name | None = None
    statuses: dict[str, Literal["selected", "invited", "confirmed", "declined"]] = Field(default_factory=dict)
    """By person id."""


class NewWave(Schema):
    name: Name | None = None
    size: int | None = Field(default=None, ge=1)


def _newcomers(ids: Iterable[str]) -> list[Document]:
    return [{"id": id, "status": "selected", "replaced": False} for id in ids]


def _result(panel: Panel) -> Document:
    return dict(panel.to_dict(GROUPS_KEPT))


def save(view: View, new: NewPanel, series: str | None = None, wave: int = 1) -> str:
    _, rest_days, panel = select_from(view, new.configuration, new.rest_days)
    if new.people is not None and set(new.people) != set(panel.ids):
        message = "The dataset, its opt-outs or its invitations have changed, and so has this panel. Select it again."
        raise ServiceError(409, "panel_changed", message)
    row = PanelRow(
        dataset_id=view.row.id,
        version=view.version.number,
        name=new.name,
        series=series or new_id(),
        wave=wave,
        rest_days=rest_days,
        configuration=as_document(without_leavers(view, new.configuration)),
        members=_newcomers(panel.ids),
        result=_result(panel),
        **view.caller.as_owner(),
    )
    with writing() as db:
        view.check_unchanged(db)
        db.add(row)
    return row.id


@contextmanager
def _revising(id: str, view: View, revision: int) -> Iterator[tuple[Session, PanelRow]]:
    with writing() as db:
        row = get(db, PanelRow, id, "panel")
        check_revision("panel", row.revision, revision)
        view.check_unchanged(db)
        yield db, row
        row.revise()


def change(id: str, wanted: PanelChange, caller: Caller) -> None:
    _, view = open_panel(id, caller)
    opted_out = opted_out_ids(view)
    with _revising(id, view, wanted.revision) as (db, row):
        before = {each["id"]: each["status"] for each in seated(row)}
        changes = {person: status for person, status in wanted.statuses.items() if status != before.get(person)}
        for person, status in changes.items():
            if person not in before:
                raise PodiumError(f"{person!r} has no seat in this panel.", code="unknown_person")
            if person in opted_out and status in ("invited", "confirmed"):
                raise ServiceError(409, "opted_out", f"{person!r} has opted out. Replace them instead.")
        if changes:
            invited = [person for person in changes if before[person] == "selected"]
            withdrawn = [person for person, status in changes.items() if status == "selected"]
            contacts.record_invitations(db, view, id, invited=invited, withdrawn=withdrawn)
        row.name = wanted.name or row.name
        row.members = [each | {"status": changes.get(each["id"], each["status"])} for each in row.members]


def replace(id: str, revision: int, caller: Caller) -> None:
    """Everyone else keeps their seat and their status."""
    row, view = open_panel(id, caller)
    check_revision("panel", row.revision, revision)
    opted_out = opted_out_ids(view)
    staying = [each["id"] for each in seated(row) if each["status"] != "declined" and each["id"] not in opted_out]
    if len(staying) == row.configuration["size"]:
        return
    gone = {each["id"] for each in row.members} - set(staying)
    taken = (gone | waves.in_other_waves(row, view) | waves.no_longer_listed(view)) - {None, *staying}
    exclude = [*row.configuration.get("exclude", ()), *sorted(taken)]
    configuration = Configuration.parse(row.configuration | {"keep": [], "exclude": exclude})
    panel = select(view.dataset, leaving_alone(view, configuration, row.rest_days, staying))
    result = _result(panel)
    with _revising(id, view, revision) as (_, row):
        members = [each | {"replaced": each["id"] in gone} for each in row.members]
        row.members, row.result = members + _newcomers(panel.ids[len(staying) :]), result


def next_wave(id: str, wanted: NewWave, caller: Caller) -> str:
    """Those who declined cover nothing, and are not asked again."""
    row, then = open_panel(id, caller)
    now = open_view(row.dataset_id, caller)
    if not now.folder.can_follow(then.folder):
        message = (
            f"This panel is from version {row.version}, whose people cannot be recognised in the current one: it has "
            "other ids, or no e-mail addresses. Upload a version that has the same ids, or select a new panel."
        )
        raise ServiceError(409, "unmatched_people", message)
    series = waves.series_of(row)
    earlier, exclude = (waves.ids_in(now, row, row.configuration.get(key, ())) for key in ("earlier", "exclude"))
    for wave in series:
        heard = {each["id"] for each in seated(wave) if each["status"] != "declined"}
        earlier |= waves.ids_in(now, wave, heard)
        exclude |= waves.ids_in(now, wave, {each["id"] for each in wave.members} - heard)
    earlier -= exclude
    number = max(each.wave for each in (row, *series)) + 1
    size = wanted.size or row.configuration["size"]
    changes = {"size": size, "keep": [], "earlier": sorted(earlier), "exclude": sorted(exclude)}
    name = wanted.name or f"{row.name.removesuffix(f', wave {row.wave}')}, wave {number}"[-MAX_NAME:]
    configuration = Configuration.parse(row.configuration | changes)
    new = NewPanel(name=name, configuration=configuration, rest_days=max(row.rest_days, now.row.rest_days))
    return save(now, new, row.series, number)


def delete(id: str, caller: Caller) -> None:
    with writing() as db:
        caller.must_manage(row := get(db, PanelRow, id, "panel"))
        db.delete(row)
