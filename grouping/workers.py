"""Where grouping runs. Every stage is one function over independent parts, so any standard Executor can run it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from podium.config.settings import settings
from podium.errors import ConfigurationError

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_LOCAL_WORKERS = 8  # each holds a part in memory
CONNECT_SECONDS = 10


def map_parts(
    function: Callable[[Part], Result], parts: Iterable[Part], *, processes: bool = False
) -> Iterator[Result]:
    """The results in order, with only a few parts in memory at a time.

    A single part runs here. `processes` is for work that holds Python's lock and is large enough to repay their start.
    """
    parts = iter(parts)
    first = list(islice(parts, 2))
    if len(first) < 2:
        yield from map(function, first)
        return
    with _executor(processes) as (executor, workers):
        running: deque[Future[Result]] = deque()
        try:
            for part in chain(first, parts):
                running.append(executor.submit(function, part))
                if len(running) > workers + 1:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def _executor(processes: bool) -> Iterator[tuple[Executor, int]]:
    if address := settings().dask_scheduler:
        with _dask(address) as cluster:
            yield cluster
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, MOST_LOCAL_WORKERS)
    if processes and workers > 1:
        # Unlike multiprocessing, loky neither forks a process that has threads nor runs the user's script again.
        from loky import ProcessPoolExecutor

        executor: Executor = ProcessPoolExecutor(workers, env={"OPENBLAS_NUM_THREADS": "1"})
    else:
        executor = ThreadPoolExecutor(workers)
    with executor:
        yield executor, workers


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigurationError(
            "PODIUM_DASK_SCHEDULER is set, but Dask is not installed. In a clone of Podium, run pip install '.[dask]'."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConfigurationError(
            f"No Dask scheduler answers at {address}. Start one, or unset PODIUM_DASK_SCHEDULER."
        ) from error
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
