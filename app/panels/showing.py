"""Reading saved panels."""

from collections import Counter
from datetime import datetime
from typing import Any, Literal, cast, get_args

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import undefer
from typing_extensions import TypedDict

from podium.app.accounts.credentials import Caller
from podium.app.datasets import contacts, mentions
from podium.app.datasets.view import View, open_view
from podium.app.errors import ServiceError, not_found
from podium.app.paging import Page, Paging
from podium.app.panels.waves import in_other_waves
from podium.app.selections import Selection
from podium.app.store.database import reading
from podium.app.store.rows import DatasetRow, Document, PanelRow
from podium.config.configuration import Configuration
from podium.selection.export import panel_table
from podium.selection.panel import Panel
from podium.selection.results import PanelResult, Person
from podium.selection.select import assess

Status = Literal["selected", "invited", "confirmed", "declined", "erased"]


class SavedMember(TypedDict):
    id: str | None
    """Null for an erased seat."""
    name: str
    status: Status
    opted_out: bool
    replaced: bool
    """Their seat has gone to somebody else."""


class PanelSummary(TypedDict):
    id: str
    name: str
    dataset: str
    dataset_name: str
    version: int
    wave: int
    size: int
    counts: dict[Status, int]
    """Of those who were not replaced."""
    owner: str
    can_manage: bool
    revision: int
    created_at: datetime
    updated_at: datetime


class SavedPanel(PanelSummary):
    configuration: dict[str, Any]
    rest_days: int
    result: PanelResult
    """As it was selected, or last refilled."""
    members: list[SavedMember]
    reserves: list[Person]
    """Those of the result's who may still be asked."""


def open_panel(id: str, caller: Caller) -> tuple[PanelRow, View]:
    with reading() as db:
        if (row := db.get(PanelRow, id, options=[undefer(PanelRow.result)])) is None:
            raise not_found("panel")
    view = open_view(row.dataset_id, caller, row.version)
    if any(view.hides(each.name) for each in view.folder.dataset.columns if each.role == "diversify"):
        message = "This panel's groups show a column that has since been marked as contact details. Ask a designer."
        raise ServiceError(403, "forbidden", message)
    return row, view


def seated(row: PanelRow) -> list[Document]:
    return [each for each in row.members if each["id"] is not None and not each["replaced"]]


def opted_out_ids(view: View) -> set[str]:
    return set(view.folder.ids(contacts.opted_out(view)))


def _summary(row: PanelRow, dataset_name: str, caller: Caller) -> PanelSummary:
    counts = Counter(each["status"] for each in row.members if not each["replaced"])
    return {
        "id": row.id,
        "name": mentions.without_emails(row.name) if caller.role == "viewer" else row.name,
        "dataset": row.dataset_id,
        "dataset_name": dataset_name,
        "version": row.version,
        "wave": row.wave,
        "size": row.configuration["size"],
        "counts": {status: counts[status] for status in get_args(Status)},
        "owner": row.owner,
        "can_manage": caller.can_manage(row),
        "revision": row.revision,
        "created_at": row.created_at,
        "updated_at": row.updated_at,
    }


def list_panels(dataset_id: str | None, caller: Caller, paging: Paging) -> Page[PanelSummary]:
    query = select(PanelRow).order_by(PanelRow.updated_at.desc())
    with reading() as db:
        return paging.of_rows(
            db,
            query.filter_by(dataset_id=dataset_id) if dataset_id else query,
            lambda row: _summary(row, db.get_one(DatasetRow, row.dataset_id).name, caller),
        )


def _reserves(row: PanelRow, view: View) -> list[str]:
    unavailable = set(view.folder.ids(contacts.unavailable(view, row.rest_days))) | in_other_waves(row, view)
    return [each["id"] for each in row.result["reserves"] if each["id"] not in unavailable]


def describe(id: str, caller: Caller) -> SavedPanel:
    row, view = open_panel(id, caller)
    shown = view.shown_people([each["id"] for each in row.members + row.result["reserves"] if each["id"]])
    result = row.result | {
        key: [each | shown.get(each["id"], {}) for each in row.result[key]] for key in ("people", "reserves")
    }
    opted_out = opted_out_ids(view)
    members = [
        {"name": mentions.ERASED, **each, **shown.get(each["id"], {}), "opted_out": each["id"] in opted_out}
        for each in row.members
    ]
    return {
        **_summary(row, view.row.name, caller),
        "configuration": view.shown_configuration(row.configuration),
        "rest_days": row.rest_days,
        "result": cast(PanelResult, result),
        "members": cast(list[SavedMember], members),
        "reserves": [cast(Person, shown[id]) for id in _reserves(row, view)],
    }


def selection_of(id: str, caller: Caller) -> Selection:
    """The people who have the seats now, against the version that they were selected from."""
    row, view = open_panel(id, caller)

    def assessed() -> Panel:
        if not (people := [each["id"] for each in seated(row)]):
            raise ServiceError(409, "empty_panel", "Everyone in this panel was erased. Replace them first.")
        kept = sorted(set(row.configuration.get("keep", ())).intersection(people), key=people.index)
        given = mentions.with_people_renamed(row.configuration | {"keep": kept}, view.shown_id)
        given |= {"size": len(people), "reserves": 0, "certify": False}
        given |= {key: None for key in ("one_per", "weight_by") if view.hides(given.get(key))}
        return assess(view.dataset, Configuration.parse(given), view.folder.dataset.find(people))

    return Selection(view, row.rest_days, view.folder.panels.get((view.hidden, row.id, row.revision), assessed))


def explain(id: str, caller: Caller) -> Panel:
    return selection_of(id, caller).panel


def invitation_list(id: str, caller: Caller) -> tuple[str, pl.DataFrame]:
    """The panel's name, and its members and reserves with their original columns. Nobody who opted out is in it."""
    row, view = open_panel(id, caller)
    opted_out = opted_out_ids(view)
    members = [each for each in seated(row) if each["id"] not in opted_out]
    people, reserves = (
        view.folder.dataset.find(ids).tolist() for ids in ([each["id"] for each in members], _reserves(row, view))
    )
    table = panel_table(view.dataset, people, reserves)
    header = "status"
    while header in map(str.casefold, table.columns):
        header = f"podium {header}"
    statuses = pl.Series(header, [each["status"] for each in members] + ["reserve"] * len(reserves), pl.String)
    return _summary(row, view.row.name, caller)["name"], table.with_columns(statuses)
