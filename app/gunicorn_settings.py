"""How gunicorn runs Podium: gunicorn -c python:podium.app.gunicorn_settings podium.wsgi:app."""

from typing import Any

from podium.config.settings import settings

__all__ = ["control_socket_disable", "graceful_timeout", "post_worker_init", "threads", "timeout", "workers"]

workers = settings().workers
threads = 8
timeout = 900  # for a first start, which compiles the kernels; a slow request does not count against it
graceful_timeout = 10
control_socket_disable = True


def post_worker_init(worker: Any) -> None:
    """Print the address once it answers."""
    if worker.age != 1:
        return
    from podium.app.accounts.users import setup_code

    address = str(worker.sockets[0]).replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    lines = [f"Podium is at {address}"]
    if code := setup_code():
        lines.append(f"Create the admin with this link, which works once: {address}/setup?code={code}")
    print("\n".join(lines), flush=True)
