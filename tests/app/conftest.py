import os

import pytest

from podium.app.factory import create_app
from podium.app.store import database
from tests.app.client import Client
from tests.app.people import people
from tests.app.postgres import running_postgres

# CI runs the slow tests at their full length.
THOROUGH = os.environ.get("CI") == "true"

on_both_databases = pytest.mark.parametrize("backend", ["sqlite", "postgres"])


@pytest.fixture(scope="session")
def new_database():
    with running_postgres() as make:
        yield make


@pytest.fixture
def backend():
    return "sqlite"


@pytest.fixture
def home(tmp_path, backend, set_settings, request):
    """An empty home folder, and an empty database."""
    umask = os.umask(0o022)
    set_settings(home=tmp_path / "home")
    if backend == "postgres":
        set_settings(database_url=request.getfixturevalue("new_database")())
    engine = database.engine()
    yield tmp_path / "home"
    engine.dispose()
    os.umask(umask)


@pytest.fixture
def app(home):
    return create_app()


@pytest.fixture
def admin(app):
    return Client(app, "admin")


@pytest.fixture
def designer(app):
    return Client(app, "designer")


@pytest.fixture
def viewer(app):
    return Client(app, "viewer")


@pytest.fixture
def dataset(admin):
    """The path of a ready dataset of 40 people."""
    return admin.upload(people())
