"""The database's tables. Times are in UTC."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, ForeignKey, MetaData, String, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Role = Literal["viewer", "designer", "admin"]
JobKind = Literal["grouping", "evaluation"]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE: tuple[JobState, ...] = ("queued", "running")

Document = dict[str, Any]
DatasetId = Annotated[str, mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), index=True)]


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


class Row(DeclarativeBase):
    # Batch migrations on SQLite can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        Document: JSON(none_as_null=True),
        list[Document]: JSON,
        list[str]: JSON,
        Role: String,
        JobKind: String,
        JobState: String,
    }

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class Owned:
    owner_id: Mapped[str]
    """The user or token that made it, which may be gone."""
    owner: Mapped[str]


class SecretRow(Row):
    __tablename__ = "secrets"
    value: Mapped[str]


class UserRow(Row):
    __tablename__ = "users"
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    password_hash: Mapped[str]


class SessionRow(Row):
    __tablename__ = "sessions"
    digest: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))


class TokenRow(Row):
    __tablename__ = "tokens"
    digest: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    role: Mapped[Role]


class AttemptRow(Row):
    """A try at a password that has not succeeded. The name and the address are keyed hashes."""

    __tablename__ = "attempts"
    name: Mapped[str]
    address: Mapped[str]


class DatasetRow(Owned, Row):
    __tablename__ = "datasets"
    name: Mapped[str]
    key: Mapped[str] = mapped_column(default=lambda: secrets.token_hex(32))
    """Keys the hashes of erased people, and the ids that viewers see."""
    version: Mapped[int | None]
    """The one that serves."""
    rest_days: Mapped[int] = mapped_column(default=0)
    contacts_revision: Mapped[int] = mapped_column(default=0)
    """Rises whenever opt-outs or invitations change, which tells every process to read them again."""
    erased: Mapped[int] = mapped_column(default=0)
    erased_without_email: Mapped[int] = mapped_column(default=0)
    highest_number: Mapped[int] = mapped_column(default=0)
    """Where people are numbered, the last number given out."""


class VersionRow(Row):
    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("dataset_id", "number"),)
    dataset_id: Mapped[DatasetId]
    number: Mapped[int]
    folder: Mapped[str]
    numbering: Mapped[str]
    """Two versions have the same one when an id means the same person in both."""
    source: Mapped[str]
    population: Mapped[int]
    group_count: Mapped[int]


class JobRow(Owned, Row):
    __tablename__ = "jobs"
    dataset_id: Mapped[DatasetId]
    kind: Mapped[JobKind]
    request: Mapped[Document]
    state: Mapped[JobState] = mapped_column(default="queued", index=True)
    stage: Mapped[str] = mapped_column(default="Waiting to start")
    share: Mapped[float] = mapped_column(default=0.0)
    result: Mapped[Document | None]
    error: Mapped[Document | None]
    machine: Mapped[str | None]
    lease: Mapped[str | None]
    """Names one run of the job. Only the run that holds it may report or finish."""
    lease_ends: Mapped[datetime | None]
    crashes: Mapped[int] = mapped_column(default=0)


class Revised:
    revision: Mapped[int] = mapped_column(default=1)
    updated_at: Mapped[datetime] = mapped_column(default=now)

    def revise(self) -> None:
        self.revision += 1
        self.updated_at = now()


class ConfigurationRow(Owned, Revised, Row):
    __tablename__ = "configurations"
    dataset_id: Mapped[DatasetId]
    name: Mapped[str]
    configuration: Mapped[Document]


class PanelRow(Owned, Revised, Row):
    __tablename__ = "panels"
    dataset_id: Mapped[DatasetId]
    version: Mapped[int]
    name: Mapped[str]
    series: Mapped[str]
    """Shared by a panel and all of its waves."""
    wave: Mapped[int]
    rest_days: Mapped[int]
    configuration: Mapped[Document]
    members: Mapped[list[Document]]
    result: Mapped[Document] = mapped_column(deferred=True)


class JuryRow(Owned, Row):
    __tablename__ = "juries"
    dataset_id: Mapped[DatasetId | None]
    version: Mapped[int | None]
    name: Mapped[str]
    configuration: Mapped[Document]
    result: Mapped[Document]


class Identified:
    """Names a person in a way that holds across versions: by id within one numbering, and by e-mail address."""

    dataset_id: Mapped[DatasetId]
    numbering: Mapped[str]
    person: Mapped[str | None]
    email: Mapped[str | None]


class OptOutRow(Identified, Row):
    __tablename__ = "opt_outs"


class InvitationRow(Identified, Row):
    __tablename__ = "invitations"
    panel_id: Mapped[str]
    """The panel may be gone."""
