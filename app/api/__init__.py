"""The REST API, a module for each kind of resource. Importing one adds its routes."""

from podium.app.api import accounts, configurations, contacts, contents, datasets, jobs, juries, panels, selections

__all__ = ["accounts", "configurations", "contacts", "contents", "datasets", "jobs", "juries", "panels", "selections"]
