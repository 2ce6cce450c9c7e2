"""A worker runs one unit of work at a time. This one is a process on this machine."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

import psutil
from loky.backend.context import LokyContext

from dashboard_core.workers import process


class WorkerDiedError(RuntimeError):
    pass


class Worker(Protocol):
    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """`function(shared, *arguments)`. `shared` travels once for each `key`."""

    def release(self, key: int) -> None: ...

    def warm_up(self, rehearse: Callable[[], None]) -> None: ...

    def interrupt(self) -> None:
        """Stop whatever is running. Called from another thread."""

    def close(self) -> None: ...


class LocalWorker:
    """Each process has an executor to itself, so that its death or interruption disturbs no other."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._process: psutil.Process | None = None
        self._held: set[int] = set()

    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if key not in self._held:
            self._call(process.hold, key, shared)
            self._held.add(key)
        return self._call(process.call, key, function, arguments)

    def release(self, key: int) -> None:
        if key in self._held:
            self._held.remove(key)
            self._call(process.release, key)

    def warm_up(self, rehearse: Callable[[], None]) -> None:
        self._call(process.warm_up, rehearse)

    def interrupt(self) -> None:
        if running := self._process:
            with suppress(psutil.NoSuchProcess):
                running.kill()

    def close(self) -> None:
        self.interrupt()
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
        self._executor, self._process, self._held = None, None, set()

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            if self._executor is None:
                # Loky's processes, unlike the standard library's, do not run the user's script or the app again.
                # Asked for by name, the context may be joblib's, which loads NumPy before its threads are limited.
                self._executor = ProcessPoolExecutor(1, LokyContext(), process.start, (os.getpid(),))
                self._process = psutil.Process(self._executor.submit(os.getpid).result())
            return self._executor.submit(function, *arguments).result()
        except (BrokenExecutor, psutil.NoSuchProcess) as error:
            self.close()
            raise WorkerDiedError from error
