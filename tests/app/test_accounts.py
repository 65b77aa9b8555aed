import logging
import re
from datetime import timedelta

import pytest
from click.testing import CliRunner

from podium.app.accounts import credentials, users
from podium.app.datasets import catalog
from podium.app.factory import create_app
from podium.app.store.rows import now
from podium.cli import main
from tests.app.conftest import on_both_databases
from tests.app.server import PASSWORD


def csrf_token(browser, **options):
    return re.search(r'name="csrf_token" value="([^"]+)"', browser.get("/sign-in", **options).text)[1]


def sign_in(browser, name="Ada", password=PASSWORD, path="/sign-in", **options):
    return browser.post(
        path, data={"csrf_token": csrf_token(browser, **options), "name": name, "password": password}, **options
    )


def signed_in(app, name="Ada", password=PASSWORD):
    browser = app.test_client()
    assert sign_in(browser, name, password).status_code == 303
    return browser


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    real = users.generate_password_hash
    monkeypatch.setattr(users, "generate_password_hash", lambda password: real(password, "scrypt:1024:8:1"))


@pytest.fixture
def ada(admin):
    return f"/users/{admin.post('/users', {'name': 'Ada', 'role': 'admin', 'password': PASSWORD})['id']}"


@on_both_databases
def test_the_setup_link_works_once(app):
    link, browser = f"/setup?code={users.setup_code()}", app.test_client()
    assert sign_in(browser, path="/setup?code=wrong").status_code == 403
    assert "at least 10" in sign_in(browser, password="short", path=link).text
    assert sign_in(browser, path=link).status_code == 303
    assert browser.get("/api/v1/me").json["role"] == "admin"
    assert sign_in(app.test_client(), "Eve", path=link).status_code == 403


def test_a_cookie_needs_the_csrf_token_and_dies_at_sign_out(app, ada):
    browser = signed_in(app, " ADA ")
    assert browser.post("/api/v1/demo").json["error"]["code"] == "csrf"
    assert browser.post("/api/v1/demo", headers={"X-CSRFToken": csrf_token(app.test_client())}).status_code == 400
    assert browser.post("/api/v1/demo", headers={"X-CSRFToken": csrf_token(browser)}).status_code == 202
    assert app.test_client().post("/sign-in", data={"name": "Ada", "password": PASSWORD}).status_code == 400

    copied = app.test_client()
    copied.set_cookie(name := app.config["SESSION_COOKIE_NAME"], browser.get_cookie(name).value)
    assert copied.get("/api/v1/me").status_code == 200
    browser.post("/sign-out", data={"csrf_token": csrf_token(browser)})
    assert copied.get("/api/v1/me").status_code == 401


def test_cookies_and_headers_are_safe(app, ada, set_settings):
    plain = sign_in(app.test_client())
    assert {"HttpOnly", "SameSite=Lax"} <= set(plain.headers["Set-Cookie"].split("; "))
    assert "unsafe" not in plain.headers["Content-Security-Policy"]
    assert plain.headers["Cache-Control"] == "no-store"
    behind_proxy = {"headers": {"X-Forwarded-Proto": "https"}}
    assert "Secure" not in app.test_client().get("/sign-in", **behind_proxy).headers["Set-Cookie"]
    set_settings(proxies=1)
    assert "Secure" in create_app().test_client().get("/sign-in", **behind_proxy).headers["Set-Cookie"]


@pytest.mark.parametrize(("wanted", "reached"), [("/docs", "/docs"), ("//example.org", "/"), ("/\\example.org", "/")])
def test_sign_in_leads_only_to_this_site(app, ada, wanted, reached):
    assert sign_in(app.test_client(), path=f"/sign-in?next={wanted}").location == reached


@on_both_databases
def test_guessing_is_throttled_for_a_while(app, ada, monkeypatch):
    browser = app.test_client()
    assert [sign_in(browser, password="wrong").status_code for _ in range(6)] == [403] * 5 + [429]
    assert sign_in(browser).status_code == 429
    assert sign_in(app.test_client(), environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 303
    monkeypatch.setattr(users, "now", lambda: now() + timedelta(minutes=16))
    assert sign_in(browser).status_code == 303


def test_sessions_end_with_time_and_with_a_new_password(app, ada, monkeypatch):
    mine, other = signed_in(app), signed_in(app)
    headers = {"X-CSRFToken": csrf_token(mine)}
    change = {"current": "wrong", "new": "another long password"}
    assert mine.put("/api/v1/me/password", json=change, headers=headers).status_code == 403
    assert mine.put("/api/v1/me/password", json=change | {"current": PASSWORD}, headers=headers).status_code == 204
    assert (mine.get("/api/v1/me").status_code, other.get("/api/v1/me").status_code) == (200, 401)
    monkeypatch.setattr(credentials, "now", lambda: now() + timedelta(hours=13))
    assert mine.get("/api/v1/me").status_code == 401


@on_both_databases
def test_roles_change_at_once_and_an_admin_remains(app, admin, ada):
    assert admin.patch(ada, {"role": "viewer"}, fails=409)["code"] == "last_admin"
    admin.delete(ada, fails=409)
    admin.post("/users", {"name": "ada", "role": "viewer", "password": PASSWORD}, fails=409)
    admin.post("/users", {"name": "Bo", "role": "admin", "password": PASSWORD})
    browser = signed_in(app)
    admin.patch(ada, {"role": "viewer"})
    assert browser.get("/api/v1/users").status_code == 403
    admin.delete(ada)
    assert browser.get("/api/v1/me").status_code == 401


def test_secrets_are_stored_hashed_and_tokens_are_revocable(app, admin, ada, home):
    token = admin.post("/tokens", {"name": "CRM", "role": "viewer"})
    stored = b"".join(path.read_bytes() for path in home.glob("podium.db*"))
    assert b"CRM" in stored
    assert token["token"].encode() not in stored
    assert PASSWORD.encode() not in stored
    headers = {"Authorization": f"Bearer {token['token']}"}
    assert app.test_client().get("/api/v1/me", headers=headers).json["name"] == "CRM"
    admin.delete(f"/tokens/{token['id']}")
    assert app.test_client().get("/api/v1/me", headers=headers).status_code == 401


def test_the_command_line_makes_tokens_and_resets_passwords_before_the_first_start(home):
    def run(*arguments, typed=None):
        return CliRunner().invoke(main, arguments, input=typed)

    token = run("token", "create", "--role", "designer").stdout
    assert run("user", "create", "Ada", "--role", "admin", typed="the forgotten one\n").exit_code == 0
    assert run("user", "reset-password", "ada", typed=f"{PASSWORD}\n").exit_code == 0
    assert "Did you mean 'Ada'" in run("user", "reset-password", "Adda", typed=PASSWORD).stderr
    assert "Ada" in run("user", "list").stdout
    app, headers = create_app(), {"Authorization": f"Bearer {token.removesuffix(chr(10))}"}
    signed_in(app)
    assert app.test_client().get("/api/v1/me", headers=headers).json["role"] == "designer"
    run("token", "revoke", re.search(r"[0-9a-f]{16}", run("token", "list").stdout)[0])
    assert app.test_client().get("/api/v1/me", headers=headers).status_code == 401


def test_the_log_names_nobody_even_when_podium_fails(admin, dataset, caplog, monkeypatch):
    def fail(id, caller):
        raise KeyError("-".join(["member", "007x"]))

    monkeypatch.setattr(catalog, "get_dataset", fail)
    with caplog.at_level(logging.INFO, "podium"):
        admin.post(f"{dataset}/selections/why", person="member-007x")
        admin.get("/member-007x", fails=404)
        assert admin.get(dataset, fails=500)["code"] == "internal_error"
    assert "selections/why 200" in caplog.text
    assert "KeyError" in caplog.text
    assert "member-007x" not in caplog.text
