"""A sign of life from any command that takes long."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from dashboard_ui.cli.shared import note

if TYPE_CHECKING:
    from dashboard_core.api import Job

FIRST_WAIT, LONGEST_WAIT = 3.0, 30.0
JOB = "cohortbench.job"


@contextmanager
def signs_of_life(context: click.Context) -> Iterator[None]:
    began, ended = time.monotonic(), threading.Event()

    def tell() -> None:
        while not ended.wait(min(max(time.monotonic() - began, FIRST_WAIT), LONGEST_WAIT)):
            job = context.meta.get(JOB)
            state = (
                f"About {job.progress:.0%} done" if job and not job.done and job.progress >= 0.01 else "Still working"
            )
            note(f"{state} after {time.monotonic() - began:,.0f} s.")

    threading.Thread(target=tell, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def follow(job: Job) -> None:
    """Has the signs of life say how far this job has got."""
    click.get_current_context().meta[JOB] = job
