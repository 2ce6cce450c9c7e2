"""A worker runs one unit of work at a time. This one is a process on this machine."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

import psutil
from loky.backend.context import LokyContext

from dashboard_core.workers import process

OUT_OF_MEMORY = "Its worker stopped, most likely for lack of memory. Try fewer predictors or fewer workers."


class WorkerDiedError(RuntimeError):
    """The unit may succeed if it is tried again. The message is for the user."""


class Worker(Protocol):
    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """`function(shared, *arguments)`. `shared` travels once for each `key`."""

    def release(self, key: int) -> None: ...

    def warm_up(self, rehearse: Callable[[], None]) -> None: ...

    def interrupt(self) -> None:
        """Stop whatever is running. Called from another thread."""

    def close(self) -> None: ...


class LocalWorker:
    """The process alone holds the far end of its pipe, so its death ends any read or write, even in mid-message.

    An executor would wait for ever there, since it keeps both ends open.
    """

    def __init__(self) -> None:
        self._child: Any = None
        self._process: psutil.Process | None = None
        self._pipe: Connection | None = None
        self._held: set[int] = set()

    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if self._child and not self._child.is_alive():
            # It died while idle, which must not count against this unit.
            self.close()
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
        if self._pipe:
            self._pipe.close()
        if self._child:
            self._child.join()
        self._child, self._process, self._pipe, self._held = None, None, None, set()

    def _start(self) -> Connection:
        # Loky's processes, unlike the standard library's, do not run the user's script or the app again.
        # Asked for by name, the context may be joblib's, which loads NumPy before its threads are limited.
        context = LokyContext()
        pipe, far_end = context.Pipe()
        with far_end:
            child = context.Process(target=process.serve, args=(far_end, os.getpid()), daemon=True)
            child.start()
        self._child, self._pipe = child, pipe
        self._process = psutil.Process(child.pid)
        # On Windows the far end stays open here until the child collects it, so an early death would end no read.
        if pipe not in wait([pipe, child.sentinel]):
            raise EOFError
        pipe.recv_bytes()
        return pipe

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        request = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        try:
            pipe = self._pipe or self._start()
            pipe.send_bytes(request)
            del request
            reply = pipe.recv_bytes()
        except (EOFError, OSError, MemoryError, psutil.NoSuchProcess) as error:
            self.close()
            raise WorkerDiedError(OUT_OF_MEMORY) from error
        result, failure = pickle.loads(reply)
        if failure:
            raise failure
        return result
