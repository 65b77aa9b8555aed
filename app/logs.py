"""Where the service's log goes."""

import logging


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(message)s"))
    log = logging.getLogger("podium")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
