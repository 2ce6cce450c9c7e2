"""Workers behind a Dask scheduler. Every wait on the network is a coroutine, so that it can be timed and cancelled."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any

import dask
from distributed import Client, KilledWorker

from dashboard_core.errors import InputError
from dashboard_core.workers.local import OUT_OF_MEMORY, WorkerDiedError

SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_CHECKS = 1
NO_WORKERS = 'The Dask scheduler at "{}" has no workers. Start at least one.'
LOST = 'The connection to the Dask scheduler at "{}" was lost. Start it and its workers, then try again.'


class Scheduler:
    """One connection, made again whenever it is lost, and the data that has been sent over it."""

    def __init__(self, address: str) -> None:
        # Dask logs a traceback for each lost connection, which the job reports in plain words.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address = address
        self._patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        self._client: Any = None
        self._sent: dict[int, asyncio.Task[Any]] = {}
        self._given_up: dict[int, str] = {}
        self._checking: asyncio.Task[str] | None = None
        self._closing = threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._keep_loop, daemon=True).start()
        try:
            self.threads = self.begin(asyncio.wait_for(self._count_threads(), SECONDS_TO_CONNECT)).result()
        except (OSError, ValueError) as error:
            self.close()
            raise InputError(
                f'No Dask scheduler answered at "{address}". Check the address and any TLS files.'
            ) from error
        if not self.threads:
            self.close()
            raise InputError(NO_WORKERS.format(address))

    def begin(self, work: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def run(self, key: int, shared: Any, call: Callable[[Any], Any]) -> Any:
        client = await self._ready(key)
        working = asyncio.create_task(self._submit(client, key, shared, call))
        try:
            # Dask itself would wait for ever on a silent scheduler, or on one with no worker left.
            while True:
                await asyncio.wait([working], timeout=SECONDS_BETWEEN_CHECKS)
                if working.done() or await self._ready(key) is not client:
                    break
            if working.done() and client.status == "running":
                with suppress(KilledWorker, CancelledError, asyncio.CancelledError, OSError):
                    return working.result()
        finally:
            working.cancel()
        self._sent.pop(key, None)
        # A scheduler that is shutting down loses its work a moment before it stops answering.
        await asyncio.sleep(SECONDS_BETWEEN_CHECKS)
        raise WorkerDiedError(OUT_OF_MEMORY if await self._ready(key) is client else LOST.format(self._address))

    async def release(self, key: int) -> None:
        """The cluster forgets data to which no reference is left."""
        self._sent.pop(key, None)
        self._given_up.pop(key, None)

    def close(self) -> None:
        if self._closing.acquire(blocking=False):
            self.begin(self._disconnect()).result()
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _keep_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()

    async def _submit(self, client: Any, key: int, shared: Any, call: Callable[[Any], Any]) -> Any:
        if key not in self._sent:
            self._sent[key] = asyncio.create_task(client.scatter([shared], broadcast=True, hash=False))
        (data,) = await asyncio.shield(self._sent[key])
        future = client.submit(call, data, pure=False)
        try:
            return await future
        finally:
            future.release()

    async def _ready(self, key: int) -> Any:
        """A client that has workers. A job waits for one only once, and the next job tries afresh."""
        if key not in self._given_up:
            if not self._checking or self._checking.done():
                self._checking = asyncio.create_task(self._lasting_trouble())
            if not (trouble := await asyncio.shield(self._checking)):
                return self._client
            self._given_up[key] = trouble.format(self._address)
        raise InputError(self._given_up[key])

    async def _lasting_trouble(self) -> str:
        trouble = LOST
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience):
                while True:
                    try:
                        if await self._count_threads():
                            return ""
                        trouble = NO_WORKERS
                    except OSError:
                        trouble = LOST
                    await asyncio.sleep(SECONDS_BETWEEN_CHECKS)
        await self._disconnect()
        return trouble

    async def _count_threads(self) -> int:
        if not self._client or self._client.status != "running":
            await self._disconnect()
            self._client = Client(self._address, timeout=SECONDS_TO_CONNECT, set_as_default=False, asynchronous=True)
            await self._client
        return sum((await self._client.nthreads()).values())

    async def _disconnect(self) -> None:
        client, self._client = self._client, None
        self._sent.clear()
        if client:
            with suppress(OSError):
                await client.close(timeout=SECONDS_BETWEEN_CHECKS)


class DaskWorker:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._running: Future[Any] | None = None

    def run(self, key: int, shared: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        self._running = self._scheduler.begin(self._scheduler.run(key, shared, _Call(function, arguments)))
        try:
            return self._running.result()
        finally:
            self._running = None

    def release(self, key: int) -> None:
        self._scheduler.begin(self._scheduler.release(key))

    def warm_up(self, rehearse: Callable[[], None]) -> None:
        """A cluster's workers are long-lived, and warm after their first study."""

    def interrupt(self) -> None:
        if running := self._running:
            running.cancel()

    def close(self) -> None:
        self._scheduler.close()


class _Call:
    """Keeps the arguments out of Dask's sight, which would otherwise take dataclasses and tuples apart."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self, shared: Any) -> Any:
        return self.function(shared, *self.arguments)
