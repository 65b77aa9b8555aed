"""Opt-outs and erasure."""

from pydantic import Field
from typing_extensions import TypedDict

from podium.app.accounts.callers import caller
from podium.app.api.routing import route
from podium.app.datasets import contacts, erasure
from podium.app.datasets.view import open_view
from podium.app.paging import Page, Paging
from podium.config.schema import Schema


class NamedPeople(Schema):
    people: list[str] = Field(min_length=1, max_length=100_000)
    """Ids or e-mail addresses."""


class Erasure(TypedDict):
    erased: int


@route("GET /datasets/{dataset}/opt-outs", "designer")
def list_opt_outs(dataset: str, query: Paging) -> Page[contacts.OptOut]:
    """List who has opted out."""
    return contacts.list_opt_outs(dataset, query)


@route("POST /datasets/{dataset}/opt-outs", "designer", 201)
def add_opt_outs(dataset: str, body: NamedPeople) -> Page[contacts.OptOut]:
    """Leave people out of every later selection, in this version and in those to come."""
    added = contacts.add_opt_outs(open_view(dataset, caller()), body.people)
    return {"items": added, "total": len(added)}


@route("DELETE /datasets/{dataset}/opt-outs/{opt_out}", "admin")
def remove_opt_out(dataset: str, opt_out: str) -> None:
    """Take back an opt-out."""
    contacts.remove_opt_out(dataset, opt_out)


@route("POST /datasets/{dataset}/erasures", "admin")
def erase_people(dataset: str, body: NamedPeople) -> Erasure:
    """Remove people's data for good. The reply comes once it is gone."""
    return {"erased": erasure.erase(dataset, body.people)}
