"""Backups: one tar file of the versions and of the database, copied into SQLite whatever it runs on."""

import io
import shutil
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import orjson
from sqlalchemy import Connection, Engine, delete, exc, insert, select, text

from podium.app.datasets import catalog, erasure
from podium.app.store import database, home, ledger
from podium.app.store.rows import (
    DatasetRow,
    InvitationRow,
    JobRow,
    OptOutRow,
    Row,
    SecretRow,
    SessionRow,
    TokenRow,
    UserRow,
    VersionRow,
)
from podium.errors import PodiumError

FORMAT = 1
MANIFEST = "podium-backup.json"
DATABASE = "podium.db"


def write_backup(archive: Path) -> None:
    if not home.versions().is_dir():
        raise PodiumError(f"{home.root()} holds no Podium data. Set PODIUM_HOME to the server's folder.")
    if archive.exists():
        raise PodiumError(f"{archive} exists already. Choose another name, or remove it.")
    database.prepare()
    with (
        home.locked("versions"),
        _scratch() as scratch,
        _replacing(archive) as partial,
        tarfile.open(partial, "w") as tar,
    ):
        with _sqlite(scratch / DATABASE) as copy, database.writing() as source, database.writing(copy) as target:
            _copy_rows(source.connection(), target.connection())
            folders = target.scalars(select(VersionRow.folder)).all()
            jobs = set(target.scalars(select(JobRow.id)))
        manifest = tarfile.TarInfo(MANIFEST)
        manifest.size = len(content := orjson.dumps({"format": FORMAT}))
        tar.addfile(manifest, io.BytesIO(content))
        tar.add(scratch / DATABASE, DATABASE)
        for folder in folders:
            tar.add(home.versions() / folder, f"versions/{folder}")
        for path in [ledger.path(), *(path for path in home.uploads().iterdir() if path.name in jobs)]:
            with suppress(FileNotFoundError):  # nobody was erased yet, or the upload's job has just failed
                tar.add(path, path.relative_to(home.root()))


def restore_backup(archive: Path, *, replace: bool) -> bool:
    """Whether what happened after the backup was known. Nothing changes until the whole backup has been read."""
    home.create()
    with ExitStack() as stack:
        try:
            stack.enter_context(home.locked("serving", wait=False))
        except BlockingIOError:
            raise PodiumError("A server is using this folder. Stop it, then restore.") from None
        stack.enter_context(home.locked("versions"))
        with _scratch() as scratch:
            _unpack(archive, scratch)
            with _sqlite(scratch / DATABASE) as copy:
                _open_present_database(replace=replace)
                _move_files_in(scratch)
                knew_later = _replace_rows(copy)
        with database.reading() as db:
            restored = db.scalars(select(DatasetRow.id)).all()
        for dataset_id in restored:
            erasure.erase_again(dataset_id)
        catalog.remove_remains()
    return knew_later


@contextmanager
def _scratch() -> Iterator[Path]:
    """Among the versions, so that a sweep removes it if this process is killed."""
    with tempfile.TemporaryDirectory(dir=home.versions()) as folder:
        yield Path(folder)


@contextmanager
def _replacing(archive: Path) -> Iterator[Path]:
    partial = archive.with_name(f"{archive.name}.partial")
    try:
        yield partial
        home.flush(partial)
        partial.replace(archive)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _sqlite(path: Path) -> Iterator[Engine]:
    engine = database.sqlite_engine(path)
    try:
        database.migrate(engine)
        yield engine
    finally:
        engine.dispose()


def _copy_rows(source: Connection, target: Connection, leave: Iterable[type[Row]] = ()) -> None:
    tables = [table for table in Row.metadata.sorted_tables if table not in [each.__table__ for each in leave]]
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        if table is not SessionRow.__table__:
            for rows in source.execute(select(table)).mappings().partitions(1000):
                target.execute(insert(table), [dict(row) for row in rows])


def _unpack(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter=lambda member, path: _private(tarfile.data_filter(member, path)))
        found = orjson.loads((folder / MANIFEST).read_bytes())["format"]
        if found > FORMAT:
            message = f"{archive.name} has format {found}, and this Podium reads up to {FORMAT}. Upgrade Podium."
            raise PodiumError(message, code="newer_format")
        (folder / DATABASE).stat()
        with _sqlite(folder / DATABASE) as copy, copy.connect() as connection:
            for name in connection.scalars(select(VersionRow.folder)):
                (folder / "versions" / name).stat()
    except (tarfile.TarError, EOFError, FileNotFoundError, orjson.JSONDecodeError, exc.DatabaseError):
        raise PodiumError(f"{archive.name} is not a whole Podium backup. Nothing was changed.") from None


def _private(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(mode=0o700 if member.isdir() else 0o600)


def _open_present_database(*, replace: bool) -> None:
    try:
        database.prepare()
        with database.reading() as db:
            has_data = any(db.scalar(text(f"SELECT count(*) FROM {name}")) for name in ("datasets", "users", "juries"))
    except PodiumError as error:
        if error.code != "database_damaged" or not replace:
            raise
        database.engine().dispose()
        for path in home.root().glob(f"{DATABASE}*"):
            path.unlink()
        database.prepare()
        return
    if has_data and not replace:
        raise PodiumError("This server has data already. Add --replace to put the backup in its place.")


def _move_files_in(scratch: Path) -> None:
    for folder in (*scratch.glob("versions/*"), *scratch.glob("uploads/*")):
        # A folder never changes, so the present one is the same unless it was damaged.
        shutil.rmtree(target := home.root() / folder.relative_to(scratch), ignore_errors=True)
        home.flush(folder.rename(target))
    if (erased := scratch / ledger.path().name).exists():
        ledger.add(set(erased.read_text().split()) - ledger.read())


def _replace_rows(copy: Engine) -> bool:
    """Later opt-outs and invitations stay. So do this installation's accounts, or a revoked token would work again."""
    with copy.connect() as source, database.writing() as db:
        later = {table: db.execute(select(table.__table__)).mappings().all() for table in (OptOutRow, InvitationRow)}
        same_installation = source.scalar(select(SecretRow.value)) == db.scalar(select(SecretRow.value))
        _copy_rows(source, db.connection(), leave=(UserRow, TokenRow) if same_installation else ())
        datasets = set(db.scalars(select(DatasetRow.id)))
        for table, rows in later.items():
            restored = set(db.scalars(select(table.id)))
            db.add_all(table(**row) for row in rows if row["dataset_id"] in datasets and row["id"] not in restored)
    return bool(same_installation)
