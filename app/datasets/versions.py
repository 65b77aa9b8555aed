"""Making a version, which is a grouping job, and listing and deleting versions."""

from datetime import datetime

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from podium.app import configurations
from podium.app.accounts.credentials import PODIUM, Caller
from podium.app.datasets import catalog, succession
from podium.app.datasets.folders import write_folder
from podium.app.datasets.identity import Directory
from podium.app.datasets.view import View, open_view
from podium.app.errors import ServiceError, not_found
from podium.app.jobs import queue
from podium.app.paging import Page, Paging
from podium.app.store import files, home
from podium.app.store.database import count, get, reading, writing
from podium.app.store.rows import DatasetRow, JobRow, JuryRow, PanelRow, VersionRow
from podium.config.grouping import Grouping
from podium.errors import PodiumError
from podium.grouping.dataset import Dataset
from podium.grouping.load import load
from podium.progress import Progress


class Version(TypedDict):
    number: int
    source: str
    population: int
    group_count: int
    current: bool
    panel_count: int
    created_at: datetime


def build(job: JobRow, progress: Progress) -> None:
    """The old version serves until one transaction makes the new one current and ends the job."""
    with reading() as db:
        queue.held(db, job)
        row = db.get_one(DatasetRow, job.dataset_id)
    old = open_view(row.id, PODIUM) if row.version else None
    dataset, source = _group(job, old, progress)
    same_rows = job.request["from"] == "current"
    new = succession.recognise(dataset, old.folder if old else None, row.highest_number, same_rows=same_rows)
    if old and job.request["grouping"] is None:
        new = succession.with_groups_followed(new, old.folder, progress)
    highest_number = row.highest_number
    if dataset.id_column is None:
        highest_number = max(highest_number, new.dataset.ids.cast(pl.Int64).to_numpy().max())

    progress("Saving", 0)
    with home.locked("versions"):
        try:
            if len(erased := new.erased(row.key)):
                new = Directory(new.dataset.without(new.ids(erased)), new.numbering)
            version = VersionRow(
                dataset_id=row.id, source=source, numbering=new.numbering, number=(row.version or 0) + 1
            )
            store(version, new.dataset)
            with writing() as db:
                queue.end(queue.held(db, job), "done")
                row = db.get_one(DatasetRow, row.id)
                if old:
                    succession.hand_over(db, row, new, old.folder)
                db.add(version)
                row.version, row.highest_number = version.number, int(highest_number)
                if job.request["from"] == "demo":
                    configurations.add_shipped(db, row.id)
        finally:
            files.sweep_versions()


def store(version: VersionRow, dataset: Dataset) -> None:
    version.folder = write_folder(dataset)
    version.population, version.group_count = dataset.index.population, len(dataset.index.sizes)


def _group(job: JobRow, old: View | None, progress: Progress) -> tuple[Dataset, str]:
    given = job.request["grouping"]
    grouping = Grouping.parse(given) if given is not None else old.dataset.frozen_grouping() if old else None
    if job.request["from"] == "demo":
        return load("demo", progress=progress), "generated"
    if old and job.request["from"] == "current":
        return old.dataset.regroup(Grouping.parse(given), progress), old.version.source
    if not (paths := files.Upload(job.id).paths()):
        raise PodiumError("The uploaded file is no longer on the server. Upload it again.")
    source = ", ".join(paths[field].name for field in sorted(paths))
    return load(paths.pop("file", None), grouping=grouping, progress=progress, **paths), source


def _saved_from(db: Session, version: VersionRow, table: type[PanelRow | JuryRow]) -> int:
    return count(db, select(table.id).filter_by(dataset_id=version.dataset_id, version=version.number))


def list_versions(dataset_id: str, paging: Paging) -> Page[Version]:
    def describe(row: VersionRow) -> Version:
        return {
            "number": row.number,
            "source": row.source,
            "population": row.population,
            "group_count": row.group_count,
            "current": row.number == current,
            "panel_count": _saved_from(db, row, PanelRow),
            "created_at": row.created_at,
        }

    with reading() as db:
        current = get(db, DatasetRow, dataset_id, "dataset").version
        query = select(VersionRow).filter_by(dataset_id=dataset_id).order_by(VersionRow.number.desc())
        return paging.of_rows(db, query, describe)


def delete_version(dataset_id: str, number: int, caller: Caller) -> None:
    with home.locked("versions"):
        with writing() as db:
            caller.must_manage(row := get(db, DatasetRow, dataset_id, "dataset"))
            if (version := db.scalar(select(VersionRow).filter_by(dataset_id=dataset_id, number=number))) is None:
                raise not_found("version")
            if number == row.version:
                raise ServiceError(409, "in_use", "This is the current version. Delete the dataset instead.")
            if _saved_from(db, version, PanelRow) + _saved_from(db, version, JuryRow):
                raise ServiceError(409, "in_use", "Panels or juries were saved from this version. Delete them first.")
            db.delete(version)
        catalog.remove_remains()
