"""`podium serve`: gunicorn, on a socket that was opened first so that a port in use gets a clear message."""

import socket
from typing import TYPE_CHECKING

from gunicorn.app.base import BaseApplication

from podium.app import gunicorn_settings
from podium.app.store import database
from podium.errors import PodiumError

if TYPE_CHECKING:
    from flask import Flask


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, host: str, port: int, *, demo: bool) -> None:
        database.prepare()
        database.engine().dispose()  # connections must not cross the fork
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self.descriptor = socket.create_server((host, port), family=family).detach()
        except OSError as error:
            cause = (error.strerror or "").partition(" (")[0]
            raise PodiumError(f"Cannot listen on {host}:{port}: {cause}. Try another --host or --port.") from None
        self.demo = demo
        super().__init__()

    def load_config(self) -> None:
        for name in gunicorn_settings.__all__:
            self.cfg.set(name, getattr(gunicorn_settings, name))
        self.cfg.set("bind", f"fd://{self.descriptor}")
        self.cfg.set("loglevel", "warning")
        self.cfg.set("proc_name", "podium")

    def load(self) -> "Flask":
        """Runs in each web process, after the fork."""
        from podium.app.startup import start

        return start(demo=self.demo)
