"""What runs inside a worker process. It imports no numeric library before `start` has limited their threads."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

ONE_THREAD = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "NPROC": "1",
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false",
    "JAX_PLATFORMS": "cpu",
}
NICENESS = 5
_shared: dict[int, Any] = {}


def start(parent: int) -> None:
    os.environ.update(ONE_THREAD)
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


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
