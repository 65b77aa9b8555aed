"""Refusals that only a service can make. Any other PodiumError is a mistake in the request."""

from typing import Any

from podium.errors import PodiumError


class ServiceError(PodiumError):
    def __init__(self, status: int, code: str, message: str, **details: Any) -> None:
        super().__init__(message, code=code, **details)
        self.status = status


def not_found(thing: str) -> ServiceError:
    return ServiceError(404, "not_found", f"There is no such {thing}. It may have been deleted.")


def check_revision(thing: str, stored: int, given: int) -> None:
    if stored != given:
        message = f"Somebody changed this {thing} after you opened it. Load it again, then repeat your change."
        raise ServiceError(409, "stale_revision", message, revision=stored)
