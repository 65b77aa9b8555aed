"""Telling that two versions of a dataset hold the same person: by id where ids agree, and by e-mail address."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from podium.app.store import ledger
from podium.grouping.dataset import Dataset
from podium.grouping.index import People

EMAIL = r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"


class Identity(NamedTuple):
    numbering: str
    person: str | None
    email: str | None


def as_email(text: str) -> str | None:
    """`text` as addresses are compared, if it is one."""
    return email if re.fullmatch(EMAIL, email := text.strip().lower()) else None


def id_digest(key: str, numbering: str, id: str) -> str:
    return ledger.digest(key, f"id {numbering}\n{id}")


def email_digest(key: str, email: str) -> str:
    return ledger.digest(key, f"email {email}")


class Directory:
    """Who is who in one version."""

    def __init__(self, dataset: Dataset, numbering: str) -> None:
        self.dataset, self.numbering = dataset, numbering

    @cached_property
    def email_columns(self) -> list[str]:
        return [column.name for column in self.dataset.columns if column.contact == "email"]

    @cached_property
    def addresses(self) -> pl.DataFrame:
        """Pairs of person and email."""
        found = pl.col("email").str.to_lowercase().str.extract_all(EMAIL)
        return (
            pl.concat(
                texts.to_frame("email").with_row_index("person").filter(pl.col("email").str.contains("@", literal=True))
                for texts in (self.dataset.ids, *map(self.dataset.texts, self.email_columns))
            )
            .with_columns(found)
            .explode("email")
            .drop_nulls()
            .unique(maintain_order=True)
        )

    def can_follow(self, other: "Directory") -> bool:
        """Whether people can be followed from one to the other."""
        return self.numbering == other.numbering or not (self.addresses.is_empty() or other.addresses.is_empty())

    def with_ids(self, ids: Iterable[str | None]) -> People:
        """Those of them who are here, ascending."""
        people = self.dataset.look_up([id for id in ids if id is not None])
        return np.unique(people[people >= 0]).astype(np.uint32)

    def holders(self, emails: Iterable[str | None]) -> pl.DataFrame:
        """The part of `addresses` that has one of `emails`."""
        return self.addresses.filter(pl.col("email").is_in([email for email in emails if email]))

    def with_emails(self, emails: Iterable[str | None]) -> People:
        if not (wanted := [email for email in emails if email]):
            return self.dataset.index.everyone[:0]  # without reading the addresses
        return np.unique(self.holders(wanted)["person"].to_numpy())

    def match(self, identities: Collection[Identity]) -> People:
        by_id = self.with_ids(each.person for each in identities if each.numbering == self.numbering)
        return np.union1d(by_id, self.with_emails(each.email for each in identities))

    def identify(self, people: People) -> set[Identity]:
        """One for each of their addresses. An address that somebody else shares identifies nobody."""
        theirs = pl.col("person").is_in(people.tolist())
        own = self.holders(self.addresses.filter(theirs)["email"]).filter(theirs.all().over("email"))
        pairs = pl.DataFrame({"person": people, "id": self.dataset.ids.gather(people)}).join(own, "person", "left")
        return {Identity(self.numbering, id, email) for id, email in pairs.select("id", "email").iter_rows()}

    def erased(self, key: str) -> People:
        """The people here whom the ledger names."""
        if not (digests := ledger.read()):
            return self.dataset.index.everyone[:0]
        ids = [id for id in self.dataset.ids if id_digest(key, self.numbering, id) in digests]
        emails = [email for email in self.addresses["email"] if email_digest(key, email) in digests]
        return np.union1d(self.with_ids(ids), self.with_emails(emails))

    def ids(self, people: People) -> list[str]:
        return self.dataset.ids.gather(people).to_list()
