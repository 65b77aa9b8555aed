"""The list of datasets, and the requests to group them."""

from datetime import datetime
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from podium.app.accounts.credentials import Caller
from podium.app.datasets.contacts import RestDays
from podium.app.errors import ServiceError
from podium.app.failures import Failure
from podium.app.jobs import queue
from podium.app.names import Name
from podium.app.paging import Page, Paging
from podium.app.store import files, home
from podium.app.store.database import get, purge, reading, writing
from podium.app.store.files import Upload
from podium.app.store.rows import ACTIVE, DatasetRow, Document, VersionRow, new_id
from podium.config.grouping import Grouping
from podium.config.schema import Schema

DEMO = "demo"
DEMO_NAME = "Restaurant reviewers (generated demo)"


class DatasetChange(Schema):
    name: Name | None = None
    rest_days: RestDays | None = None
    """By default, leave out anyone invited in this many last days."""


class StoredDataset(TypedDict):
    id: str
    name: str
    state: Literal["grouping", "ready", "failed"]
    """It stays ready while a newer version is grouped."""
    version: int | None
    population: int | None
    group_count: int | None
    rest_days: int
    owner: str
    can_manage: bool
    created_at: datetime
    job: queue.Job | None
    """The latest grouping."""
    error: Failure | None
    """Why it failed."""


def _describe(db: Session, row: DatasetRow, caller: Caller) -> StoredDataset:
    job = queue.describe(latest) if (latest := queue.latest_grouping(db, row.id)) else None
    db.flush()
    db.refresh(row)  # after the job, so that a job that is done never comes without its version
    version = db.scalar(select(VersionRow).filter_by(dataset_id=row.id, number=row.version))
    if job and job["error"] and caller.role == "viewer":  # its message may quote cells
        job["error"] = {"code": job["error"]["code"], "message": "The grouping failed. A designer can see why."}
    failed = not version and not (job and job["state"] in ACTIVE)
    cancelled: Failure = {"code": "cancelled", "message": "The grouping was cancelled. Upload the file again."}
    return {
        "id": row.id,
        "name": row.name,
        "state": "ready" if version else "failed" if failed else "grouping",
        "version": row.version,
        "population": version.population if version else None,
        "group_count": version.group_count if version else None,
        "rest_days": row.rest_days,
        "owner": row.owner,
        "can_manage": caller.can_manage(row),
        "created_at": row.created_at,
        "job": job,
        "error": ((job["error"] if job else None) or cancelled) if failed else None,
    }


def list_datasets(caller: Caller, paging: Paging) -> Page[StoredDataset]:
    with reading() as db:
        query = select(DatasetRow).order_by(DatasetRow.created_at.desc())
        return paging.of_rows(db, query, lambda row: _describe(db, row, caller))


def get_dataset(id: str, caller: Caller) -> StoredDataset:
    with reading() as db:
        return _describe(db, get(db, DatasetRow, id, "dataset"), caller)


def _managed(db: Session, id: str, caller: Caller) -> DatasetRow:
    caller.must_manage(row := get(db, DatasetRow, id, "dataset"))
    return row


def is_grouping(db: Session, id: str) -> bool:
    return (job := queue.latest_grouping(db, id)) is not None and job.state in ACTIVE


def _request(grouping: Grouping | None) -> Document:
    return {"grouping": grouping.model_dump(mode="json", exclude_defaults=True) if grouping else None}


def create_dataset(name: str, upload: Upload, grouping: Grouping | None, caller: Caller) -> StoredDataset:
    home.flush(upload.folder)
    with writing() as db:
        db.add(row := DatasetRow(name=name, **caller.as_owner()))
        db.flush()
        queue.add(db, upload.id, "grouping", row.id, _request(grouping) | {"from": "upload"}, caller)
        return _describe(db, row, caller)


def add_version(id: str, upload: Upload | None, grouping: Grouping | None, caller: Caller) -> StoredDataset:
    """From an upload or, without one, from the current version's people."""
    if upload:
        home.flush(upload.folder)
    with writing() as db:
        row = _managed(db, id, caller)
        if is_grouping(db, id):
            raise ServiceError(409, "busy", "This dataset is being grouped. Wait for that to end, or cancel it.")
        if not upload and not row.version:
            raise ServiceError(409, "not_ready", "This dataset has no people yet. Upload a file as a new version.")
        request = _request(grouping) | {"from": "upload" if upload else "current"}
        queue.add(db, upload.id if upload else new_id(), "grouping", id, request, caller)
        return _describe(db, row, caller)


def add_demo(caller: Caller) -> StoredDataset:
    """Changes nothing if the demo is there."""
    with writing() as db:
        if (row := db.get(DatasetRow, DEMO)) is None:
            db.add(row := DatasetRow(id=DEMO, name=DEMO_NAME, **caller.as_owner()))
            db.flush()
        if not row.version and not is_grouping(db, DEMO):
            queue.add(db, new_id(), "grouping", DEMO, {"grouping": None, "from": "demo"}, caller)
        return _describe(db, row, caller)


def change_dataset(id: str, change: DatasetChange, caller: Caller) -> StoredDataset:
    with writing() as db:
        row = _managed(db, id, caller)
        row.name = change.name or row.name
        row.rest_days = row.rest_days if change.rest_days is None else change.rest_days
        return _describe(db, row, caller)


def delete_dataset(id: str, caller: Caller) -> None:
    with home.locked("versions"):
        with writing() as db:
            db.delete(_managed(db, id, caller))
        remove_remains()


def remove_remains() -> None:
    """Remove the bytes of whatever rows were deleted. The caller holds the lock "versions"."""
    files.sweep_versions()
    files.sweep_uploads(strays=True)
    purge()
