"""Users, their passwords, and the throttle on guessing them."""

import unicodedata
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from typing_extensions import TypedDict
from werkzeug.security import check_password_hash, generate_password_hash

from podium.app.errors import ServiceError
from podium.app.names import Name
from podium.app.paging import Page, Paging
from podium.app.store.database import count, get, reading, sign, writing
from podium.app.store.rows import AttemptRow, Role, SessionRow, UserRow, now
from podium.config.schema import Schema
from podium.errors import PodiumError, suggest

MIN_PASSWORD = 10
THROTTLE_MINUTES = 15
# Guesses from one address soon stop. A name takes many more, so that a stranger cannot easily lock its user out.
MAX_GUESSES = {"pair": 5, "address": 30, "name": 100}

Password = Annotated[str, Field(min_length=MIN_PASSWORD, max_length=1000)]


class NewUser(Schema):
    name: Name
    role: Role
    password: Password


class UserChange(Schema):
    role: Role | None = None
    password: Password | None = None
    """Signs the user out everywhere."""


class User(TypedDict):
    id: str
    name: str
    role: Role
    created_at: datetime


def _describe(row: UserRow) -> User:
    return {"id": row.id, "name": row.name, "role": row.role, "created_at": row.created_at}


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold().replace("\0", "")


def _named(db: Session, name: str) -> UserRow | None:
    return db.scalar(select(UserRow).where(UserRow.folded_name == _fold(name)))


def _count_admins(db: Session) -> int:
    return count(db, select(UserRow.id).where(UserRow.role == "admin"))


def setup_code() -> str | None:
    """What the link that creates the first admin must hold. There is none once there is an admin."""
    with reading() as db:
        return None if _count_admins(db) else sign("setup")[:32]


def create_user(new: NewUser, *, first_admin: bool = False) -> User:
    password_hash = generate_password_hash(new.password)
    with writing() as db:
        if first_admin and _count_admins(db):
            raise ServiceError(409, "already_set_up", "There is an admin already. Sign in instead.")
        if _named(db, new.name):
            raise ServiceError(409, "name_in_use", f"There is a user named {new.name!r} already.")
        db.add(row := UserRow(name=new.name, folded_name=_fold(new.name), role=new.role, password_hash=password_hash))
    return _describe(row)


def list_users(paging: Paging) -> Page[User]:
    with reading() as db:
        return paging.of_rows(db, select(UserRow).order_by(UserRow.folded_name), _describe)


def find_user(name: str) -> User:
    with reading() as db:
        if (row := _named(db, name)) is None:
            raise PodiumError(f"There is no user named {name!r}.{suggest(name, db.scalars(select(UserRow.name)))}")
        return _describe(row)


def _keep_an_admin(db: Session, leaving: UserRow) -> None:
    if leaving.role == "admin" and _count_admins(db) == 1:
        raise ServiceError(409, "last_admin", f"{leaving.name} is the only admin. Make somebody else one first.")


def change_user(id: str, change: UserChange) -> User:
    password_hash = change.password and generate_password_hash(change.password)
    with writing() as db:
        row = get(db, UserRow, id, "user")
        if change.role and change.role != row.role:
            _keep_an_admin(db, row)
            row.role = change.role
        if password_hash:
            row.password_hash = password_hash
            db.execute(delete(SessionRow).where(SessionRow.user_id == id))
            db.execute(delete(AttemptRow).where(AttemptRow.name == sign(f"name {row.folded_name}")))
    return _describe(row)


def delete_user(id: str) -> None:
    with writing() as db:
        _keep_an_admin(db, row := get(db, UserRow, id, "user"))
        db.delete(row)


def authenticate(name: str, password: str, address: str) -> User:
    """The user with this name and password."""
    attempt = AttemptRow(name=sign(f"name {_fold(name)}"), address=sign(f"address {address}"))
    same_name, same_address = AttemptRow.name == attempt.name, AttemptRow.address == attempt.address
    with writing() as db:
        db.execute(delete(AttemptRow).where(AttemptRow.created_at < now() - timedelta(minutes=THROTTLE_MINUTES)))
        for scope, same in {"pair": same_name & same_address, "address": same_address, "name": same_name}.items():
            if count(db, select(AttemptRow.id).where(same)) >= MAX_GUESSES[scope]:
                message = f"Too many wrong passwords. Try again in {THROTTLE_MINUTES} minutes."
                raise ServiceError(429, "too_many_attempts", message)
        db.add(attempt)  # before the slow check, so that guesses made at once all count
        row = _named(db, name)
    if row is None:
        generate_password_hash(password)  # takes as long as a check, so the delay does not tell which names exist
    if row is None or not check_password_hash(row.password_hash, password):
        raise ServiceError(403, "wrong_password", "The name or the password is wrong.")
    with writing() as db:
        db.execute(delete(AttemptRow).where(same_name, same_address))
    return _describe(row)
