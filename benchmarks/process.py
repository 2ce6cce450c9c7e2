"""Running a command, with its time and the peak memory of all its processes together."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    peak_gb: float
    cpu_seconds: float


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Measured:
    """Memory is resident size summed over processes, so pages that they share count more than once."""
    # Some machines hold OpenBLAS to an old kernel, or turn bytecode off. Users' machines do neither.
    unusual = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")
    usual = {name: value for name, value in os.environ.items() if name not in unusual}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began, peak = time.perf_counter(), 0
        cpu: dict[int, float] = {}
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=usual | dict(environment or {})
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(errors.read())
        return Measured(output.read(), seconds, peak / 1e9, sum(cpu.values()))
