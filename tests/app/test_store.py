import json
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from podium.app.accounts import users
from podium.app.factory import create_app
from podium.app.store import database
from podium.app.store.rows import Row
from podium.errors import PodiumError
from tests.app.client import Client
from tests.app.conftest import on_both_databases
from tests.app.people import people
from tests.app.server import PASSWORD

FORMATS = sorted(path.parent for path in Path(__file__).with_name("formats").glob("*/podium.db"))


def known_then(now, then):
    """`now`, without the keys that replies have gained since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_then(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known_then, now, then))
    return now


def test_the_present_format_has_a_folder():
    assert any(folder.name.startswith(database.REVISION) for folder in FORMATS)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_data_folder_of_any_release_opens_whole(folder, home):
    shutil.copytree(folder, home)
    admin, replies = Client(create_app(), "admin"), json.loads((folder / "replies.json").read_bytes())
    assert replies.pop("/tokens")["items"][0] == admin.get("/tokens")["items"][0]
    for path, then in replies.items():
        assert known_then(admin.http.get(f"/api/v1{path}").json, then) == then, path
    assert users.authenticate("Ada", PASSWORD, "")["role"] == "admin"

    dataset, panel = (f"/{kind}/{admin.get(f'/{kind}')['items'][0]['id']}" for kind in ("datasets", "panels"))
    assert b"<svg" in admin.get(f"/jobs/{admin.get(f'{dataset}/evaluations')['items'][0]['id']}/report")
    assert admin.replace(panel)["counts"]["erased"] == 0
    admin.upload(people(range(32)), f"{dataset}/versions")
    selected = admin.post(f"{dataset}/selections", rest_days=36500)
    assert (selected["population"], selected["eligible"]) == (31, 28)  # one erased; one opted out, and two invited


@on_both_databases
def test_the_migrations_make_the_tables_that_the_code_expects(app):
    with database.engine().connect() as connection:
        assert ScriptDirectory.from_config(database.alembic_config(connection)).get_current_head() == database.REVISION
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


@on_both_databases
def test_a_newer_database_is_refused(app):
    with database.writing() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(PodiumError, match=r"format 9999.*Upgrade Podium"):
        create_app()


@pytest.mark.parametrize("url", ["mysql://user:hunter2@/podium", "postgresql://user:hunter2@/podium?host={folder}"])
def test_a_database_that_cannot_be_used_gets_a_message_without_its_password(home, set_settings, url):
    set_settings(database_url=url.format(folder=home))
    with pytest.raises(PodiumError, match=r"must look like|Cannot open the database") as raised:
        create_app()
    assert "hunter2" not in str(raised.value)
