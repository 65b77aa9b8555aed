"""Removing people from every version, index and row of a dataset."""

import re
import time
from collections.abc import Iterable

import numpy as np
from sqlalchemy import select

from podium.app.datasets import catalog, contacts, mentions, versions
from podium.app.datasets.folders import Folder, open_versions
from podium.app.datasets.identity import EMAIL, Identity, as_email, email_digest, id_digest
from podium.app.datasets.traces import Traces
from podium.app.errors import ServiceError
from podium.app.store import home, ledger
from podium.app.store.database import get, reading, writing
from podium.app.store.rows import DatasetRow, Document, InvitationRow, OptOutRow, VersionRow
from podium.errors import PROBLEMS_SHOWN, PodiumError

WAIT_SECONDS = 20


def erase(dataset_id: str, given: list[str]) -> int:
    """Returns once the bytes are gone. `given` are ids or e-mail addresses."""
    deadline = time.monotonic() + WAIT_SECONDS
    while _is_grouping(dataset_id):  # its upload holds the people as they came
        if time.monotonic() > deadline:
            message = "This dataset is being grouped, so nobody was erased. Wait for that to end, or cancel it."
            raise ServiceError(409, "busy", message)
        time.sleep(0.1)
    wanted = list(dict.fromkeys(text.strip() for text in given))
    with home.locked("versions"):
        try:
            row, stored = _read(dataset_id)
            identities = _find(row, stored, wanted)
            _check_traceable(stored, identities)
            _remove(row, stored, identities)
        finally:
            catalog.remove_remains()
    return len(wanted)


def erase_again(dataset_id: str) -> None:
    """After a restore, remove whoever was erased since the backup. The caller holds the lock "versions"."""
    row, stored = _read(dataset_id)
    identities = {each for folder in stored.values() for each in folder.identify(folder.erased(row.key))}
    digests = ledger.read()
    identities |= {each for each in _marks(dataset_id) if digests.intersection(_digests(row.key, [each]))}
    if identities:
        _remove(row, stored, identities)


def without_erased(dataset_id: str, failure: Document) -> Document:
    """A faulty upload may hold people who were erased, and its failure, which is stored, quotes ids and addresses."""
    query = select(DatasetRow.key, VersionRow.numbering).join(VersionRow).filter_by(dataset_id=dataset_id).distinct()
    with reading() as db:
        numberings, digests = db.execute(query).all(), ledger.read()

    def shown(found: re.Match[str]) -> str:
        named = (_digests(key, [Identity(numbering, found[0], as_email(found[0]))]) for key, numbering in numberings)
        return mentions.ERASED if any(map(digests.intersection, named)) else found[0]

    return mentions.replacing(re.compile(rf"(?<=')[^'\s]+(?=')|(?!'){EMAIL}"), shown, failure)


def _is_grouping(dataset_id: str) -> bool:
    with reading() as db:
        return catalog.is_grouping(db, dataset_id)


def _read(dataset_id: str) -> tuple[DatasetRow, dict[VersionRow, Folder]]:
    with reading() as db:
        return get(db, DatasetRow, dataset_id, "dataset"), dict(open_versions(dataset_id))


def _marks(dataset_id: str) -> list[Identity]:
    return contacts.identities(OptOutRow, dataset_id) + contacts.identities(InvitationRow, dataset_id)


def _find(row: DatasetRow, stored: dict[VersionRow, Folder], wanted: list[str]) -> set[Identity]:
    """Every id and address that these people have had. An id means what it does in the newest version with it."""
    numbering = next((version.numbering for version in stored), None)
    identities: set[Identity] = set()
    missing = set(wanted)
    for folder in stored.values():
        by_id = folder.with_ids(missing)
        missing -= set(folder.ids(by_id))
        held = folder.holders(map(as_email, missing))
        if shared := held["email"].filter(held["email"].is_duplicated()).first():
            ids = ", ".join(folder.ids(folder.with_emails([str(shared)])[:PROBLEMS_SHOWN]))
            raise PodiumError(f"Several people have the address {shared!r}: {ids}. Name those to erase by their ids.")
        found = set(held["email"])
        missing = {text for text in missing if as_email(text) not in found}
        identities |= folder.identify(np.union1d(by_id, held["person"].to_numpy()))
    marks = _marks(row.id)  # of people whose versions were deleted
    for text in sorted(missing):
        marked = [each for each in marks if each[:2] == (numbering, text) or each.email == text.lower()]
        if not marked:
            message = f"No version of this dataset has {text!r}, so nobody was erased. Correct it, or leave it out."
            raise PodiumError(message, code="unknown_person")
        identities.update(marked)
    for _ in stored:  # an address may have changed from each version to the next
        known = len(identities)
        identities |= {each for folder in stored.values() for each in folder.identify(folder.match(identities))}
        if len(identities) == known:
            break
    return identities


def _lacks_email(identities: set[Identity]) -> bool:
    return bool({each[:2] for each in identities} - {each[:2] for each in identities if each.email})


def _check_traceable(stored: dict[VersionRow, Folder], identities: set[Identity]) -> None:
    for version, folder in stored.items():
        others = {each for each in identities if each.numbering != folder.numbering}
        if others and (folder.addresses.is_empty() or _lacks_email(others)):
            raise ServiceError(
                409,
                "unmatched_people",
                f"Nobody was erased: version {version.number} has other ids, and no e-mail address to find them by. "
                "Delete the older versions first, with the panels and juries saved from them.",
            )


def _digests(key: str, identities: Iterable[Identity]) -> set[str]:
    found = set()
    for numbering, person, email in identities:
        found |= {id_digest(key, numbering, person)} if person else set()
        found |= {email_digest(key, email)} if email else set()
    return found


def _remove(row: DatasetRow, stored: dict[VersionRow, Folder], identities: set[Identity]) -> None:
    """New folders first, then the ledger, then one transaction: a crash before that leaves all as it was."""
    traces = Traces(identities)
    for version, folder in stored.items():
        if len(people := folder.match(identities)):
            remaining = folder.dataset.without(folder.ids(people))
            traces.add(version.number, people, folder.dataset, remaining)
            versions.store(version, remaining)
    ledger.add(_digests(row.key, identities))
    with writing() as db:
        for version in stored:
            db.merge(version)
        row = db.get_one(DatasetRow, row.id)
        row.erased += 1
        row.erased_without_email += _lacks_email(identities)
        traces.remove_from(db, row)
