"""Workers behind a Dask scheduler."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from dashboard_core.errors import InputError
from dashboard_core.workers.local import WorkerDiedError

SECONDS_TO_CONNECT = 10


class Scheduler:
    """One connection, and the data that has been sent over it."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('A cluster needs Dask. Install cohortbench with its "cluster" extra.') from None
        try:
            self.client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f'No Dask scheduler answered at "{address}". Check the address and any TLS files.'
            ) from error
        self.threads = sum(self.client.nthreads().values())
        if not self.threads:
            self.client.close()
            raise InputError(f'The Dask scheduler at "{address}" has no workers. Start at least one.')
        self._sent: dict[int, Any] = {}
        self._lock = threading.Lock()

    def sent(self, key: int, shared: Any) -> Any:
        """A reference to `shared`, which each worker receives once."""
        with self._lock:
            if key not in self._sent or self._sent[key].status != "finished":
                (self._sent[key],) = self.client.scatter([shared], broadcast=True, hash=False)
            return self._sent[key]

    def release(self, key: int) -> None:
        with self._lock:
            self._sent.pop(key, None)


class DaskWorker:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._running: Any = None

    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        from distributed import KilledWorker

        try:
            self._running = self._scheduler.client.submit(
                _Call(function, arguments), self._scheduler.sent(key, shared), pure=False
            )
            return self._running.result()
        except (KilledWorker, CancelledError, OSError) as error:
            raise WorkerDiedError from error
        finally:
            self._running = None

    def release(self, key: int) -> None:
        self._scheduler.release(key)

    def warm_up(self, rehearse: Callable[[], None]) -> None:
        """A cluster's workers are long-lived, and warm after their first study."""

    def interrupt(self) -> None:
        if running := self._running:
            running.cancel()

    def close(self) -> None:
        self._scheduler.client.close()


class _Call:
    """Keeps the arguments out of Dask's sight, which would otherwise take dataclasses and tuples apart."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self, shared: Any) -> Any:
        return self.function(shared, *self.arguments)
