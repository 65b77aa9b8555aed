"""The versions that this process has open. A folder never changes, so what is worked out from it stays true."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import select

from podium.app.datasets.identity import Directory
from podium.app.store import home
from podium.app.store.database import reading
from podium.app.store.rows import VersionRow, new_id
from podium.grouping.dataset import Dataset

OPEN_VERSIONS = 8
REMEMBERED = 8

Value = TypeVar("Value")


class Recent:
    """The last few values that were asked for. Threads that ask for the same one at once share the work."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._values: OrderedDict[Hashable, tuple[threading.Lock, list[Any]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            making, made = self._values.setdefault(key, (threading.Lock(), []))
            self._values.move_to_end(key)
            if len(self._values) > self.size:
                self._values.popitem(last=False)
        with making:  # a lock for each key, so that a slow value holds up no other
            if not made:
                made.append(make())
        return cast(Value, made[0])

    def forget(self, is_gone: Callable[[Any], bool]) -> bool:
        """Whether anything was."""
        with self._lock:
            gone = list(filter(is_gone, self._values))
            for key in gone:
                del self._values[key]
        return bool(gone)


class Folder(Directory):
    def __init__(self, path: Path, numbering: str) -> None:
        super().__init__(Dataset.open(path), numbering)
        self.derived = Recent(REMEMBERED)
        self.panels = Recent(REMEMBERED)


_open = Recent(OPEN_VERSIONS)


def open_folder(version: VersionRow) -> Folder:
    path = home.versions() / version.folder
    return _open.get(path, lambda: Folder(path, version.numbering))


def open_versions(dataset_id: str) -> Iterator[tuple[VersionRow, Folder]]:
    """From the newest back, each opened when it is reached."""
    query = select(VersionRow).filter_by(dataset_id=dataset_id).order_by(VersionRow.number.desc())
    with reading() as db:
        return ((version, open_folder(version)) for version in db.scalars(query).all())


def write_folder(dataset: Dataset) -> str:
    """The caller holds the lock "versions", and sweeps before it lets go."""
    dataset.save(path := home.versions() / new_id())
    home.flush(path)
    return path.name


def forget_removed() -> None:
    """Let go of versions that were erased from or deleted, so that their bytes leave the disk and this process."""
    if _open.forget(lambda path: not path.exists()):
        gc.collect()
