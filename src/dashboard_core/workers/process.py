"""What runs inside a worker process. It imports no numeric library before `serve` has limited their threads."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

ONE_THREAD = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "NPROC": "1",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
    "JAX_PLATFORMS": "cpu",
}
NICENESS = 5
_shared: dict[int, Any] = {}


def serve(pipe: Connection, parent: int) -> None:
    os.environ.update(ONE_THREAD)
    # A wide cohort's recipes are tens of thousands of small objects, which the collector would walk again and again.
    gc.set_threshold(100_000)
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _give_way()
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"")  # It has begun.
        while True:
            pipe.send_bytes(_reply_to(pipe.recv_bytes()))


def _give_way() -> None:
    """The pages, and whatever else the user is doing, come first."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)


def _reply_to(request: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(request)
        return pickle.dumps((function(*arguments), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:  # noqa: BLE001 (raised again in the parent)
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        return pickle.dumps((None, error))


def _leave_with(parent: int) -> None:
    """A worker must not outlive a killed parent, holding patient data."""
    import psutil

    try:
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def warm_up(rehearse: Callable[[], None]) -> None:
    rehearse()
    # The libraries' objects never die, so spare the collector from walking them.
    gc.freeze()


def hold(key: int, shared: Any) -> None:
    _shared[key] = shared


def release(key: int) -> None:
    _shared.pop(key, None)


def call(key: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return function(_shared[key], *arguments)
