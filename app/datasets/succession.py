"""From one version to the next: who is who, and keeping whatever names a person true."""

from collections.abc import Iterable

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from podium.app.datasets import contacts, mentions
from podium.app.datasets.identity import Directory
from podium.app.store.database import count
from podium.app.store.rows import ConfigurationRow, DatasetRow, InvitationRow, OptOutRow, new_id
from podium.errors import PodiumError
from podium.grouping.dataset import Dataset
from podium.progress import Progress


def recognise(dataset: Dataset, old: Directory | None, highest_number: int, *, same_rows: bool) -> Directory:
    """`dataset`, with the old numbering only if each id still means the same person."""
    column = dataset.id_column
    new = Directory(dataset, f"rows {new_id()}" if column is None else f"column {column.casefold()!r}")
    if old is None:
        return new
    if column is None and old.dataset.id_column is None:
        if same_rows:
            return Directory(dataset, old.numbering)
        return _with_old_numbers(new, old, highest_number) if new.can_follow(old) else new
    if column is None or column.casefold() != (old.dataset.id_column or "").casefold():
        return new
    return Directory(dataset, f"{new.numbering} {new_id()}" if _ids_changed_hands(new, old) else old.numbering)


def _same_people(new: Directory, old: Directory, *, by_name: bool = False) -> pl.DataFrame:
    """One to one: `person` and `id` in the new version, `person_before` and `id_before` in the old."""

    def keyed(each: Directory) -> pl.DataFrame:
        names = each.dataset.names.to_frame("key").with_row_index("person")
        keys = (names if by_name else each.addresses.rename({"email": "key"})).unique("key", keep="none")
        return keys.with_columns(id=each.dataset.ids.gather(keys["person"]))

    pairs = keyed(new).join(keyed(old), "key", suffix="_before").sort("key")
    return pairs.unique("person", keep="first", maintain_order=True).unique("person_before", keep="first")


def _ids_changed_hands(new: Directory, old: Directory) -> bool:
    """Some programs fill their id column with row numbers, afresh in each export."""
    pairs = _same_people(new, old, by_name=new.addresses.is_empty() or old.addresses.is_empty())
    moved = pairs.filter(pl.col("id") != pl.col("id_before"))
    # Where duplicates were merged, the other id is gone instead.
    taken_over = (old.dataset.look_up(moved["id"]) >= 0) & (new.dataset.look_up(moved["id_before"]) >= 0)
    return int(taken_over.sum()) > max(1, len(pairs) // 100)


def _with_old_numbers(new: Directory, old: Directory, highest: int) -> Directory:
    """People keep their numbers, and no number is given to a second person."""
    pairs, numbers = _same_people(new, old), new.dataset.ids.cast(pl.Int64)
    known = numbers.clear(len(numbers)).scatter(pairs["person"], pairs["id_before"].cast(pl.Int64))
    fresh = numbers.set(known.is_not_null(), None).rank("ordinal").cast(pl.Int64) + highest
    return Directory(new.dataset.with_ids(known.fill_null(fresh).cast(pl.String)), new.numbering)


def _ids_now(new: Directory, old: Directory, ids: Iterable[str]) -> dict[str, str]:
    """For those of the old `ids` whose addresses are in the new version."""
    pairs = _same_people(new, old).filter(pl.col("id_before").is_in(list(ids)))
    return dict(pairs.select("id_before", "id").iter_rows())


def with_groups_followed(new: Directory, old: Directory, progress: Progress) -> Directory:
    """The old grouping's custom groups list ids, which may mean other people in the new file."""
    grouping = old.dataset.frozen_grouping()
    listed = {id for group in grouping.groups for id in group.ids or ()}
    if not listed or new.numbering == old.numbering:
        return new
    if not new.can_follow(old):
        raise _unmatched("Custom groups list people by their ids")
    now = _ids_now(new, old, listed)
    groups = tuple(
        group.model_copy(update={"ids": group.ids and tuple(now[id] for id in group.ids if id in now)})
        for group in grouping.groups
    )
    return Directory(new.dataset.regroup(grouping.model_copy(update={"groups": groups}), progress), new.numbering)


def hand_over(db: Session, row: DatasetRow, new: Directory, old: Directory) -> None:
    """In the transaction that makes `new` the current version."""
    if new.numbering != old.numbering:
        _check_marks_can_follow(db, row, by_email=new.can_follow(old))
        _follow_in_configurations(db, row, new, old)
    contacts.follow_opt_outs(db, row.id, new, old)


def _check_marks_can_follow(db: Session, row: DatasetRow, *, by_email: bool) -> None:
    """The new ids say nothing about the old, so only e-mail addresses can carry opt-outs and erasures over."""
    opt_outs = select(OptOutRow.id).filter_by(dataset_id=row.id)
    unmatched = row.erased_without_email + count(db, opt_outs.filter_by(email=None))
    if not by_email:
        unmatched += row.erased + count(db, opt_outs) + count(db, select(InvitationRow.id).filter_by(dataset_id=row.id))
    if unmatched:
        raise _unmatched("People in this dataset have been invited, have opted out or were erased")


def _unmatched(reason: str) -> PodiumError:
    return PodiumError(
        f"{reason}, and some of them could not be recognised in the new version. That needs the same id column as "
        "before, in which each person keeps their id, or their e-mail addresses in both versions. Add what is missing, "
        "or upload the file as a new dataset.",
        code="unmatched_people",
    )


def _follow_in_configurations(db: Session, row: DatasetRow, new: Directory, old: Directory) -> None:
    """An id that would now mean somebody else is marked, so that a selection refuses it."""
    stored = db.scalars(select(ConfigurationRow).filter_by(dataset_id=row.id)).all()
    if not (named := {id for each in stored for key in mentions.PEOPLE_KEYS for id in each.configuration.get(key, ())}):
        return
    now = {id: f"{id} (in version {row.version})" for id in new.ids(new.with_ids(named))} | _ids_now(new, old, named)
    for each in stored:
        each.configuration = mentions.with_people_renamed(each.configuration, lambda id: now.get(id, id))
        if db.is_modified(each):
            each.revise()
