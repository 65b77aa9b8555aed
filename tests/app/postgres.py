"""A PostgreSQL of the tests' own, from the installed programs, reached by a socket in its folder."""

import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest


def _programs():
    on_path = [Path(found).resolve().parent] if (found := shutil.which("pg_ctl")) else []
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), *on_path]
    if folder := next((each for each in folders if (each / "initdb").exists()), None):
        return folder
    reason = "PostgreSQL is not installed (on Debian: apt-get install postgresql)"
    return pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)


@contextmanager
def running_postgres():
    """Gives a function that makes an empty database and returns its URL."""
    programs, numbers = _programs(), count()
    nobody = pwd.getpwnam("nobody")
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid} if os.geteuid() == 0 else {}  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="podium-postgres-", dir="/tmp") as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, **account)

        def new_database():
            name = f"test{next(numbers)}"
            with psycopg.connect(host=folder, user="podium", dbname="postgres", port=5432, autocommit=True) as admin:
                admin.execute(f"CREATE DATABASE {name}")
            return f"postgresql://podium@/{name}?host={folder}&port=5432"

        if account:
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        run("initdb", "--username=podium", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", f"-F -h '' -p 5432 -k {folder}")
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")
