"""Saved panels."""

from pydantic import Field

from podium.app.accounts.callers import caller
from podium.app.api.routing import Download, route
from podium.app.api.selections import Export
from podium.app.datasets.view import open_view
from podium.app.paging import Page, Paging
from podium.app.panels import editing, showing
from podium.app.panels.showing import SavedPanel, describe


class PanelSearch(Paging):
    dataset: str | None = Field(default=None, pattern="^[0-9a-z]{1,32}$")
    """Only this dataset's."""


@route("GET /panels", "viewer")
def list_panels(query: PanelSearch) -> Page[showing.PanelSummary]:
    """List saved panels, last changed first."""
    return showing.list_panels(query.dataset, caller(), query)


@route("POST /datasets/{dataset}/panels", "designer", 201)
def save_panel(dataset: str, body: editing.NewPanel) -> SavedPanel:
    """Select a panel and save it. Later uploads never change it."""
    return describe(editing.save(open_view(dataset, caller()), body), caller())


@route("GET /panels/{panel}", "viewer")
def get_panel(panel: str) -> SavedPanel:
    """A saved panel."""
    return describe(panel, caller())


@route("PATCH /panels/{panel}", "designer")
def change_panel(panel: str, body: editing.PanelChange) -> SavedPanel:
    """Rename a panel, or set its members' statuses."""
    editing.change(panel, body, caller())
    return describe(panel, caller())


@route("POST /panels/{panel}/replacements", "designer")
def replace_members(panel: str, body: editing.Revision) -> SavedPanel:
    """Fill the seats of those who declined, opted out or were erased."""
    editing.replace(panel, body.revision, caller())
    return describe(panel, caller())


@route("POST /panels/{panel}/waves", "designer", 201)
def add_wave(panel: str, body: editing.NewWave) -> SavedPanel:
    """Save a new panel, from the current version, that fills what the earlier waves missed."""
    return describe(editing.next_wave(panel, body, caller()), caller())


@route("GET /panels/{panel}/export", "viewer")
def export_panel(panel: str, query: Export) -> Download:
    """The members and reserves, with their original columns and their statuses."""
    return query.of(*showing.invitation_list(panel, caller()))


@route("DELETE /panels/{panel}", "designer")
def delete_panel(panel: str) -> None:
    """Delete a saved panel. Its invitations stay in the contact history."""
    editing.delete(panel, caller())
