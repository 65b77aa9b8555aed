"""Whom to leave alone: people who opted out, and people who were invited lately."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated

import numpy as np
from pydantic import Field
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session
from typing_extensions import TypedDict

from podium.app.datasets.folders import open_versions
from podium.app.datasets.identity import Directory, Identity, as_email
from podium.app.datasets.view import View
from podium.app.errors import not_found
from podium.app.paging import Page, Paging
from podium.app.store.database import get, reading, writing
from podium.app.store.rows import DatasetRow, InvitationRow, OptOutRow, now
from podium.grouping.index import People

RestDays = Annotated[int, Field(ge=0, le=36500)]


class OptOut(TypedDict):
    id: str
    person: str | None
    """Null for an e-mail address that nobody in the dataset had."""
    email: str | None
    created_at: datetime


def opted_out(view: View) -> People:
    return _listed(view, OptOutRow, datetime.min)


def resting(view: View, days: int) -> People:
    """Those invited in the last `days` days."""
    if not days:
        return view.folder.dataset.index.everyone[:0]
    return _listed(view, InvitationRow, (now() - timedelta(days=days)).replace(second=0, microsecond=0))


def unavailable(view: View, rest_days: int | None) -> People:
    """Without `rest_days`, the dataset's."""
    return np.union1d(opted_out(view), resting(view, view.row.rest_days if rest_days is None else rest_days))


def _listed(view: View, table: type[OptOutRow | InvitationRow], since: datetime) -> People:
    key = (table, since, view.row.contacts_revision)
    return view.folder.derived.get(key, lambda: view.folder.match(identities(table, view.row.id, since)))


def identities(
    table: type[OptOutRow | InvitationRow], dataset_id: str, since: datetime = datetime.min
) -> list[Identity]:
    query = select(table.numbering, table.person, table.email).filter_by(dataset_id=dataset_id)
    with reading() as db:
        return [Identity(*row) for row in db.execute(query.where(table.created_at >= since))]


def note_change(db: Session, dataset_id: str) -> None:
    db.execute(update(DatasetRow).filter_by(id=dataset_id).values(contacts_revision=DatasetRow.contacts_revision + 1))


def _one_each(found: Iterable[Identity]) -> list[Identity]:
    ordered = sorted(found, key=lambda each: (each.person or "", each.email or ""))
    return list({each[:2]: each for each in ordered}.values())


def _describe(row: OptOutRow) -> OptOut:
    return {"id": row.id, "person": row.person, "email": row.email, "created_at": row.created_at}


def list_opt_outs(dataset_id: str, paging: Paging) -> Page[OptOut]:
    with reading() as db:
        get(db, DatasetRow, dataset_id, "dataset")
        query = select(OptOutRow).filter_by(dataset_id=dataset_id).order_by(OptOutRow.created_at.desc(), OptOutRow.id)
        return paging.of_rows(db, query, _describe)


def _named(view: View, given: list[str]) -> list[Identity]:
    """Earlier versions count too: a saved panel may hold somebody who has since left, or changed their address."""
    emails = {email for text in given if (email := as_email(text))}
    ids, unseen = {text.strip() for text in given if not as_email(text)}, set(emails)
    found: set[Identity] = set()
    for _, folder in open_versions(view.row.id):
        if folder.can_follow(view.folder):
            by_id = folder.with_ids(ids)
            found |= folder.identify(np.union1d(by_id, folder.with_emails(unseen)))
            ids -= set(folder.ids(by_id))
            unseen -= set(folder.holders(unseen)["email"])
        if not ids and not unseen:
            break
    view.folder.dataset.find(sorted(ids))  # refuses those that are left
    wanted = _one_each(found)
    return wanted + [Identity(view.folder.numbering, None, email) for email in emails - {each.email for each in wanted}]


def add_opt_outs(view: View, given: list[str]) -> list[OptOut]:
    """An address that nobody has is kept too, for whoever brings it in a later upload."""
    wanted = _named(view, given)
    with writing() as db:
        view.check_unchanged(db)
        stored = db.scalars(select(OptOutRow).filter_by(dataset_id=view.row.id))
        rows = {Identity(row.numbering, row.person, row.email): row for row in stored}
        for identity in wanted:
            if identity not in rows:
                rows[identity] = OptOutRow(dataset_id=view.row.id, **identity._asdict())
                db.add(rows[identity])
        note_change(db, view.row.id)
    return [_describe(rows[identity]) for identity in wanted]


def follow_opt_outs(db: Session, dataset_id: str, new: Directory, old: Directory) -> None:
    """Record again whoever has, over several versions, lost both the id and the address that they opted out with."""
    if stored := identities(OptOutRow, dataset_id):
        lost = np.setdiff1d(new.match(old.identify(old.match(stored))), new.match(stored))
        db.add_all(OptOutRow(dataset_id=dataset_id, **each._asdict()) for each in _one_each(new.identify(lost)))


def remove_opt_out(dataset_id: str, id: str) -> None:
    with writing() as db:
        if (row := get(db, OptOutRow, id, "opt-out")).dataset_id != dataset_id:
            raise not_found("opt-out")
        db.delete(row)
        note_change(db, dataset_id)


def record_invitations(db: Session, view: View, panel_id: str, *, invited: list[str], withdrawn: list[str]) -> None:
    """`withdrawn` were marked as invited by mistake."""
    for identity in _one_each(view.folder.identify(view.folder.with_ids(invited))):
        db.add(InvitationRow(dataset_id=view.row.id, panel_id=panel_id, **identity._asdict()))
    db.execute(delete(InvitationRow).where(InvitationRow.panel_id == panel_id, InvitationRow.person.in_(withdrawn)))
    note_change(db, view.row.id)
