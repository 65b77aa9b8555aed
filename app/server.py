"""`podium serve`: gunicorn, on a socket that was opened first so that a port in use gets a clear message."""

import socket
import sys
from typing import TYPE_CHECKING

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from podium.app import gunicorn_settings
from podium.errors import PodiumError

if TYPE_CHECKING:
    from flask import Flask


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, host: str, port: int, *, demo: bool) -> None:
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
        """Runs in each web process, after the fork. The master stays small: it never opens the database."""
        from podium.app.startup import start

        try:
            return start(demo=self.demo)
        except (PodiumError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr, flush=True)
            sys.exit(Arbiter.APP_LOAD_ERROR)  # which stops the master too
