"""One version of a dataset, as one caller may see it. Contact details are hidden here, and nowhere else."""

import dataclasses
from dataclasses import dataclass

import polars as pl
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from podium.app.accounts.credentials import Caller
from podium.app.datasets import mentions
from podium.app.datasets.folders import Folder, open_folder
from podium.app.datasets.identity import EMAIL
from podium.app.errors import ServiceError, not_found
from podium.app.store import ledger
from podium.app.store.database import reading
from podium.app.store.rows import DatasetRow, Document, VersionRow
from podium.errors import InputError
from podium.grouping.dataset import Dataset

_VERSION = (
    select(DatasetRow, VersionRow)
    .outerjoin(
        VersionRow,
        (VersionRow.dataset_id == DatasetRow.id)
        & (VersionRow.number == func.coalesce(bindparam("version", type_=VersionRow.number.type), DatasetRow.version)),
    )
    .where(DatasetRow.id == bindparam("dataset"))
)


@dataclass(frozen=True)
class View:
    row: DatasetRow
    version: VersionRow
    caller: Caller
    folder: Folder
    """Unmasked. People have the same numbers here as in `dataset`."""
    hidden: frozenset[str] | None
    """The columns that a viewer may not see. None for those who see everything."""

    @property
    def dataset(self) -> Dataset:
        return self.folder.dataset if self.hidden is None else self.folder.derived.get(self.hidden, self._masked)

    def hides(self, column: str | None) -> bool:
        return column in (self.hidden or ())

    def shown_id(self, id: str) -> str:
        return self._stand_in(id) if self.hides(self.folder.dataset.id_column) else id

    def shown_configuration(self, configuration: Document) -> Document:
        if self.hidden is None:
            return configuration
        return mentions.without_emails(mentions.with_people_renamed(configuration, self.shown_id))

    def shown_people(self, ids: list[str]) -> dict[str, Document]:
        """The id and the name to show for each real id."""
        people = self.folder.dataset.find(ids)
        pairs = zip(ids, self.dataset.ids.gather(people), self.dataset.names.gather(people), strict=True)
        return {real: {"id": id, "name": name} for real, id, name in pairs}

    def check_unchanged(self, db: Session) -> None:
        """Before storing what was worked out from this view: an erasure may have come in between."""
        if db.scalar(select(VersionRow.folder).filter_by(id=self.version.id)) != self.version.folder:
            raise ServiceError(409, "dataset_changed", "The dataset changed just now. Try again.")

    def _stand_in(self, id: str) -> str:
        return f"p-{ledger.digest(self.row.key, f'viewer {id}')[:16]}"

    def _masked(self) -> Dataset:
        real = self.folder.dataset
        ids = pl.Series(map(self._stand_in, real.ids), dtype=pl.String) if self.hides(real.id_column) else real.ids
        named_by_contact = any(column.role == "name" and self.hides(column.name) for column in real.columns)
        names = ids.zip_with((real.names == real.ids) | real.names.str.contains(EMAIL) | named_by_contact, real.names)
        return dataclasses.replace(real.hiding(self.hidden or ()), ids=ids, names=names)


def _contact_columns(dataset: Dataset) -> frozenset[str]:
    """A name is a contact detail only where its column has that role. Free text may hold any."""
    found = {
        column.name
        for column in dataset.columns
        if column.role == "contact"
        or (column.role != "diversify" and column.contact not in (None, "name"))
        or (column.role, column.kind) == ("keep", "text")
    }
    if dataset.id_column and dataset.ids.str.contains(EMAIL).any():
        found.add(dataset.id_column)
    return frozenset(found)


def open_view(dataset_id: str, caller: Caller, version: int | None = None) -> View:
    """The current version, unless another is named."""
    row, stored = _find(dataset_id, version)
    try:
        folder = open_folder(stored)
    except InputError:
        if _find(dataset_id, version)[1].folder == stored.folder:
            raise
        return open_view(dataset_id, caller, version)  # an erasure replaced the folder just now
    if caller.role != "viewer":
        return View(row, stored, caller, folder, None)
    hidden = folder.derived.get("contacts", lambda: _contact_columns(folder.dataset))
    if stored.number != row.version:  # what was found out about a column later holds for earlier versions too
        hidden = hidden.union(open_view(dataset_id, caller).hidden or ())
    return View(row, stored, caller, folder, hidden)


def _find(dataset_id: str, version: int | None) -> tuple[DatasetRow, VersionRow]:
    with reading() as db:
        found = db.execute(_VERSION, {"dataset": dataset_id, "version": version}).first()
    if found is None:
        raise not_found("dataset")
    if found[1] is None:
        message = "This dataset is not ready. Its state says whether it is still being grouped, and its error why not."
        raise ServiceError(409, "not_ready", message)
    return found[0], found[1]
