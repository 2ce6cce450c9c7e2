"""Work that goes on in the background, with progress and Cancel."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from dashboard_core.errors import InputError
from dashboard_core.workers.local import OUT_OF_MEMORY, WorkerDiedError
from dashboard_core.workers.pool import Pool


def explain(error: BaseException) -> str:
    """Why a piece of work failed, for the user. A library's own message might quote patients' values."""
    if isinstance(error, InputError | WorkerDiedError):
        return str(error)
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    logging.getLogger(__name__).debug("Unexpected failure", exc_info=error)
    return f"It stopped with an unexpected {type(error).__name__}. Try other settings or predictors."


class Job:
    """Runs `work` on a thread of its own. `work` hands units to the pool with `unit`, and does little itself."""

    def __init__(self, pool: Pool, shared: Any) -> None:
        self.result: Any = None
        self.error: str | None = None
        self.cancelled = False
        self._queue = pool.open_queue(shared)
        self._loop = asyncio.new_event_loop()
        self._finished = threading.Event()

    async def work(self) -> Any:
        raise NotImplementedError

    @property
    def done(self) -> bool:
        return self._finished.is_set()

    @property
    def progress(self) -> float:
        return float(self.done)

    def start(self) -> Self:
        self._task = self._loop.create_task(self.work())
        threading.Thread(target=self._run, daemon=True).start()
        return self

    async def unit(self, priority: float, function: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.wrap_future(self._queue.submit(priority, function, *arguments))

    def cancel(self) -> None:
        """End soon, rounding off whatever is worth keeping. A second call changes nothing."""
        self._tell(self._on_cancel)

    def stop(self) -> None:
        """End at once, keeping only what has finished."""
        self._tell(self._on_stop)

    def wait(self, timeout: float | None = None) -> bool:
        return self._finished.wait(timeout)

    def _tell(self, ending: Callable[[], None]) -> None:
        if not self.done:
            self.cancelled = True
            # The loop closes when the job ends, which it may just have done.
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(ending)

    def _on_cancel(self) -> None:
        self._on_stop()

    def _on_stop(self) -> None:
        self._task.cancel()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._task]))
            self._queue.close()
        if self._task.cancelled():
            self.cancelled = True
        elif error := self._task.exception():
            self.error = explain(error)
        else:
            self.result = self._task.result()
        self._finished.set()


class _Call(Job):
    def __init__(self, pool: Pool, function: Callable[..., Any], shared: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(pool, shared)
        self._function, self._arguments = function, arguments

    async def work(self) -> Any:
        return await self.unit(0, self._function, *self._arguments)


def start_call(pool: Pool, function: Callable[..., Any], shared: Any, *arguments: Any) -> Job:
    """`function(shared, *arguments)`, in a worker."""
    return _Call(pool, function, shared, arguments).start()


def result_of(job: Job, on_progress: Callable[[Any], None] | None = None) -> Any:
    """Wait for a job's result. An interruption, such as Ctrl-C, stops it."""
    try:
        while not job.wait(0.1):
            if on_progress:
                on_progress(job)
    finally:
        job.stop()
    if on_progress:
        on_progress(job)
    if job.error:
        raise InputError(job.error)
    return job.result
