"""Users and tokens."""

from flask import request, session
from pydantic import Field
from typing_extensions import TypedDict

from podium.app.accounts import callers, credentials, users
from podium.app.accounts.callers import caller
from podium.app.api.routing import route
from podium.app.errors import ServiceError
from podium.app.paging import Page, Paging
from podium.app.store.rows import Role
from podium.config.schema import Schema
from podium.config.settings import settings


class Limits(TypedDict):
    max_upload_mb: int
    max_panel_size: int


class Me(TypedDict):
    name: str
    role: Role
    limits: Limits


class PasswordChange(Schema):
    current: str = Field(max_length=1000)
    new: users.Password


@route("GET /me", "viewer")
def get_me() -> Me:
    """Who is calling."""
    limits = Limits(max_upload_mb=settings().max_upload_mb, max_panel_size=settings().max_panel_size)
    return {"name": caller().name, "role": caller().role, "limits": limits}


@route("PUT /me/password", "viewer")
def change_password(body: PasswordChange) -> None:
    """Change your password, and end your other sessions."""
    if credentials.session_holder(session.get("secret", "")) != caller():
        raise ServiceError(409, "no_password", "A token has no password. Sign in as the user.")
    users.authenticate(caller().name, body.current, request.remote_addr or "")
    users.change_user(caller().id, users.UserChange(password=body.new))
    callers.start_session(caller().id)


@route("GET /users", "admin")
def list_users(query: Paging) -> Page[users.User]:
    """List users."""
    return users.list_users(query)


@route("POST /users", "admin", 201)
def create_user(body: users.NewUser) -> users.User:
    """Add a user."""
    return users.create_user(body)


@route("PATCH /users/{user}", "admin")
def change_user(user: str, body: users.UserChange) -> users.User:
    """Change a user's role or password."""
    return users.change_user(user, body)


@route("DELETE /users/{user}", "admin")
def delete_user(user: str) -> None:
    """Delete a user. What they made stays."""
    users.delete_user(user)


@route("GET /tokens", "admin")
def list_tokens(query: Paging) -> Page[credentials.Token]:
    """List tokens."""
    return credentials.list_tokens(query)


@route("POST /tokens", "admin", 201)
def create_token(body: credentials.TokenRequest) -> credentials.NewToken:
    """Make a token for a service."""
    return credentials.create_token(body)


@route("DELETE /tokens/{token}", "admin")
def revoke_token(token: str) -> None:
    """Revoke a token, by its id."""
    credentials.revoke_token(token)
