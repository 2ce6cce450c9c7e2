"""Workers shared fairly between jobs: the job with the fewest units running goes next."""

from __future__ import annotations

import heapq
import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

from loky import cpu_count

from dashboard_core.errors import InputError
from dashboard_core.workers.local import LocalWorker, Worker, WorkerDiedError

MOST_DEFAULT_WORKERS = 8
BYTES_FOR_THE_PARENT = 1_000_000_000
BYTES_FOR_A_WORKER = 1_500_000_000
# A cancelled unit gets this long to end by itself, since a new worker takes seconds to warm.
SECONDS_OF_GRACE = 1.5


@dataclass(order=True)
class _Unit:
    rank: tuple[float, int]
    function: Callable[..., Any] = field(compare=False)
    arguments: tuple[Any, ...] = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)


@dataclass(eq=False)
class Queue:
    """One job's units. Each is called with `shared` first."""

    pool: Pool
    key: int
    shared: Any
    waiting: list[_Unit] = field(default_factory=list)
    running: dict[Worker, _Unit] = field(default_factory=dict)
    # A turn rather than a time, since Windows' clock ticks only every 16 ms.
    last_served: int = 0
    closed: bool = False

    def submit(self, priority: float, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """The lowest priority goes first."""
        unit = _Unit((priority, next(self.pool.counter)), function, arguments)
        with self.pool.changed:
            if self.closed:
                unit.future.cancel()
            else:
                heapq.heappush(self.waiting, unit)
                self.pool.changed.notify_all()
        return unit.future

    def close(self) -> None:
        """Drop what is waiting, stop what is running, and clear the job's data from the workers."""
        with self.pool.changed:
            if self.closed:
                return
            self.closed, self.shared = True, None
            self.pool.queues.remove(self)
            while self.waiting:
                self.waiting.pop().future.cancel()
            self.pool.everywhere(lambda worker: worker.release(self.key))
            if self.running:
                threading.Thread(target=self._interrupt, daemon=True).start()

    def _interrupt(self) -> None:
        """Again and again, since a worker that is being replaced has no process to stop."""
        while self.running:
            time.sleep(SECONDS_OF_GRACE)
            with self.pool.changed:
                for worker in self.running:
                    worker.interrupt()


class Pool:
    def __init__(self, workers: Sequence[Worker]) -> None:
        self.workers = len(workers)
        self.changed = threading.Condition()
        self.counter = itertools.count()
        self.queues: list[Queue] = []
        self._chores: dict[Worker, deque[Callable[[], None]]] = {worker: deque() for worker in workers}
        self._keep_warm: Callable[[], None] | None = None
        self._closed = False
        self._threads = [threading.Thread(target=self._serve, args=(worker,), daemon=True) for worker in workers]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open_queue(self, shared: Any) -> Queue:
        queue = Queue(self, next(self.counter), shared)
        with self.changed:
            self.queues.append(queue)
            if self._closed:
                queue.close()
        return queue

    def warm_up(self, rehearse: Callable[[], None]) -> None:
        """Have each worker call this in the background, now and whenever one is replaced."""
        with self.changed:
            if not self._keep_warm:
                self._keep_warm = rehearse
                self.everywhere(lambda worker: worker.warm_up(rehearse))

    def everywhere(self, chore: Callable[[Worker], None]) -> None:
        """Have each worker do this before its next unit."""
        with self.changed:
            for worker, chores in self._chores.items():
                chores.append(partial(chore, worker))
            self.changed.notify_all()

    def close(self) -> None:
        with self.changed:
            self._closed = True
            for queue in list(self.queues):
                queue.close()
            self.changed.notify_all()
        for worker, thread in zip(self._chores, self._threads, strict=True):
            while thread.is_alive():
                worker.interrupt()
                thread.join(0.05)
        for worker in self._chores:
            worker.close()

    def _serve(self, worker: Worker) -> None:
        while work := self._next(worker):
            try:
                work()
            except WorkerDiedError:
                continue
            except Exception:
                logging.getLogger(__name__).exception("A worker could not be made ready")
            finally:
                # Otherwise an idle worker would keep the last job's data alive.
                del work

    def _next(self, worker: Worker) -> Callable[[], None] | None:
        with self.changed:
            while not self._closed:
                if self._chores[worker]:
                    return self._chores[worker].popleft()
                if not (ready := [queue for queue in self.queues if queue.waiting]):
                    self.changed.wait()
                    continue
                queue = min(ready, key=lambda queue: (len(queue.running), queue.last_served))
                unit = heapq.heappop(queue.waiting)
                if unit.future.set_running_or_notify_cancel():
                    queue.running[worker], queue.last_served = unit, next(self.counter)
                    return partial(self._run, worker, queue, unit)
        return None

    def _run(self, worker: Worker, queue: Queue, unit: _Unit) -> None:
        try:
            unit.future.set_result(self._attempt(worker, queue, unit))
        except Exception as error:  # noqa: BLE001 (handed to whoever waits for the unit)
            unit.future.set_exception(error)
        finally:
            with self.changed:
                del queue.running[worker]

    def _attempt(self, worker: Worker, queue: Queue, unit: _Unit, is_last: bool = False) -> Any:
        """Twice, since a worker may have been killed for something that this unit did not do."""
        try:
            return worker.run(queue.key, queue.shared, unit.function, unit.arguments)
        except WorkerDiedError:
            if self._keep_warm:
                self._chores[worker].append(partial(worker.warm_up, self._keep_warm))
            if queue.closed:
                raise CancelledError from None
            if is_last:
                raise
        return self._attempt(worker, queue, unit, is_last=True)


def open_pool(workers: int | None = None, scheduler: str | None = None) -> Pool:
    """Processes on this machine, by default as many as cores and memory allow; or a Dask scheduler's workers."""
    if scheduler:
        from dashboard_core.workers.dask import DaskWorker, Scheduler

        connection = Scheduler(scheduler)
        return Pool([DaskWorker(connection) for _ in range(connection.threads)])
    if workers is not None and not 1 <= workers <= 256:
        raise InputError("The number of workers must be from 1 to 256.")
    return Pool([LocalWorker() for _ in range(workers or default_workers())])


def default_workers() -> int:
    """Both libraries heed a container's limits."""
    from distributed.system import memory_limit

    room_for = (memory_limit() - BYTES_FOR_THE_PARENT) // BYTES_FOR_A_WORKER
    return max(1, min(cpu_count(), room_for, MOST_DEFAULT_WORKERS))
