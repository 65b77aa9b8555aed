"""Choosing juries for callers, and saving them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, cast

from sqlalchemy import select
from typing_extensions import TypedDict

from podium.app.accounts.credentials import Caller
from podium.app.datasets import contacts, mentions
from podium.app.datasets.view import View, open_view
from podium.app.paging import Page, Paging
from podium.app.store.database import get, reading, writing
from podium.app.store.rows import JuryRow
from podium.config.jury import JuryOptions
from podium.errors import PodiumError
from podium.jury.select import select_jury
from podium.jury.shapes import JuryResult


class SavedJury(TypedDict):
    id: str
    name: str
    dataset: str | None
    version: int | None
    configuration: dict[str, Any]
    result: JuryResult
    owner: str
    can_manage: bool
    created_at: datetime


def _options(given: JuryOptions) -> dict[str, Any]:
    return given.model_dump(mode="json", include=(given.model_fields_set | {"seed"}) & JuryOptions.model_fields.keys())


def choose(options: JuryOptions, inputs: Mapping[str, Any], view: View | None) -> JuryResult:
    """With a `view`, the candidates are its people, but for those who opted out."""
    if view is None:
        return select_jury(**inputs, **_options(options)).to_dict()
    if "candidates" in inputs:
        raise PodiumError("Give either candidates or a dataset, not both.")
    opted_out = view.dataset.ids.gather(contacts.opted_out(view)).to_list()
    given: dict[str, Any] = _options(options) | {"exclude": [*options.exclude, *opted_out]}
    return select_jury(view.dataset, **inputs, **given).to_dict()


def save(name: str, options: JuryOptions, result: JuryResult, view: View | None, caller: Caller) -> SavedJury:
    row = JuryRow(name=name, configuration=_options(options), result=dict(result), **caller.as_owner())
    with writing() as db:
        if view:
            view.check_unchanged(db)
            row.dataset_id, row.version = view.row.id, view.version.number
        db.add(row)
    return _describe(row, caller)


def _describe(row: JuryRow, caller: Caller) -> SavedJury:
    name, configuration, result = row.name, row.configuration, row.result
    if caller.role == "viewer":
        if row.dataset_id:
            view = open_view(row.dataset_id, caller, row.version)
            configuration = view.shown_configuration(configuration)
            result = result | {"jurors": [each | {"id": view.shown_id(each["id"])} for each in result["jurors"]]}
        name, configuration, result = (
            mentions.without_emails(name),
            *map(mentions.without_emails, (configuration, result)),
        )
    return {
        "id": row.id,
        "name": name,
        "dataset": row.dataset_id,
        "version": row.version,
        "configuration": configuration,
        "result": cast(JuryResult, result),
        "owner": row.owner,
        "can_manage": caller.can_manage(row),
        "created_at": row.created_at,
    }


def list_juries(caller: Caller, paging: Paging) -> Page[SavedJury]:
    with reading() as db:
        return paging.of_rows(
            db, select(JuryRow).order_by(JuryRow.created_at.desc()), lambda row: _describe(row, caller)
        )


def get_jury(id: str, caller: Caller) -> SavedJury:
    with reading() as db:
        return _describe(get(db, JuryRow, id, "jury"), caller)


def delete_jury(id: str, caller: Caller) -> None:
    with writing() as db:
        caller.must_manage(row := get(db, JuryRow, id, "jury"))
        db.delete(row)
