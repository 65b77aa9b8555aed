"""Starts the job worker when there is work. Each web process has a supervisor; a lock allows one worker a machine."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from podium.app import failures
from podium.app.datasets import folders
from podium.app.jobs import queue
from podium.app.store import home

POLL_SECONDS = 0.25
CLEAN_ENDS = (0, -signal.SIGTERM)
# -P keeps the current folder, with whatever app.py or config.py it holds, off the import path.
WORKER = [sys.executable, "-P", "-m", "podium.app.jobs.worker"]


class Supervisor(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.stopping = threading.Event()

    def stop(self) -> None:
        """A job that is cut short is done again after the next start."""
        self.stopping.set()
        self.join(timeout=10)

    def run(self) -> None:
        while self._pause():
            try:
                if queue.needs_worker():
                    with suppress(BlockingIOError):
                        self._run_worker()
            except Exception as error:  # the database may come back
                failures.log_failure(error)
                self.stopping.wait(5)

    def _pause(self) -> bool:
        folders.forget_removed()
        return not self.stopping.wait(POLL_SECONDS)

    def _run_worker(self) -> None:
        # The worker inherits the lock, so whoever gets it next knows that the last worker is gone.
        with home.locked(f"worker-{queue.MACHINE}", wait=False) as lock:
            with subprocess.Popen(WORKER, stdin=subprocess.PIPE, pass_fds=[lock.fileno()], process_group=0) as worker:
                while worker.poll() is None and self._pause():
                    pass
                with suppress(ProcessLookupError):
                    os.killpg(worker.pid, signal.SIGTERM)  # with any processes that its grouping started
            queue.release_this_machine(crashed=worker.returncode not in CLEAN_ENDS)
