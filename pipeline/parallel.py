"""Runs work on this machine's threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from pipeline.errors import PressError

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 512


def thread_count(threads: int | None) -> int:
    """Checks the number that was asked for, or else counts the cores that this process may use."""
    if threads is None:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if not 1 <= threads <= MOST_THREADS:
        raise PressError(f"Threads must be from 1 to {MOST_THREADS}.")
    return threads


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, spare: int = 0
) -> Iterator[tuple[Item, Result]]:
    """Yields each item with its result, in input order, and keeps only a few in memory at once.

    If reading the items fails, those before the failure are still answered. `spare` more
    items are read ahead, which keeps the threads busy if reading takes as long as the work.
    """
    if threads == 1:
        yield from ((item, work(item)) for item in items)
        return
    pool = ThreadPoolExecutor(threads)
    pending: deque[tuple[Item, Future[Result]]] = deque()

    def drain(down_to: int) -> Iterator[tuple[Item, Result]]:
        while len(pending) > down_to:
            item, future = pending.popleft()
            yield item, future.result()

    try:
        try:
            for item in items:
                pending.append((item, pool.submit(work, item)))
                yield from drain(2 * threads + spare)
        except PressError:
            yield from drain(0)
            raise
        yield from drain(0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
