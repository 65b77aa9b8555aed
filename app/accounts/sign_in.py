"""The pages that need no sign-in: signing in and out, and creating the first admin."""

import hmac
import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from podium.app.accounts import callers, users
from podium.app.failures import status_of
from podium.errors import PodiumError

accounts = Blueprint("accounts", __name__)


def _enter(user: users.User) -> ResponseReturnValue:
    callers.end_session()
    callers.start_session(user["id"])
    wanted = request.args.get("next", "")
    return redirect(request.script_root + (wanted if re.fullmatch(r"(/[\w-]+)+", wanted) else "/"), 303)


@accounts.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    name, error, status = request.form.get("name", ""), None, 200
    if request.method == "POST":
        try:
            callers.check_csrf()
            return _enter(users.authenticate(name, request.form.get("password", ""), request.remote_addr or ""))
        except PodiumError as refusal:
            error, status = str(refusal), status_of(refusal)
    return render_template("sign_in.html", name=name, error=error, needs_setup=bool(users.setup_code())), status


@accounts.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    callers.check_csrf()
    callers.end_session()
    return redirect(url_for(".sign_in"), 303)


@accounts.route("/setup", methods=["GET", "POST"])
def setup() -> ResponseReturnValue:
    code = users.setup_code()
    valid = code is not None and hmac.compare_digest(code.encode(), request.args.get("code", "").encode())
    name, error, status = request.form.get("name", ""), None, 200 if valid else 403
    if valid and request.method == "POST":
        try:
            callers.check_csrf()
            new = users.NewUser.parse({"name": name, "password": request.form.get("password", ""), "role": "admin"})
            return _enter(users.create_user(new, first_admin=True))
        except PodiumError as refusal:
            error, status = str(refusal), status_of(refusal)
    return render_template("setup.html", name=name, error=error, valid=valid, min_password=users.MIN_PASSWORD), status
