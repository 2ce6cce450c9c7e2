"""Kills and cancels at random instants, with every core kept busy by other work: python -m benchmarks.kills

One job in five trains on a simulated cohort. The others only send large messages to and fro, so that most of their
instants are in the middle of one. After each blow the job must end with right results, and every worker come back.
"""

import operator
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import click
import numpy as np
from loky import cpu_count

from dashboard_core import read_cohort, run_study, simple_spec
from dashboard_core.files import project_root
from dashboard_core.study.study import Study
from dashboard_core.training.plan import plan_study
from dashboard_core.training.training import TrainingJob, start_training
from dashboard_core.workers.job import Job, start_call
from dashboard_core.workers.local import LocalWorker
from dashboard_core.workers.pool import Pool

WORKERS = 2
SECONDS_TO_CALL_A_HANG = 120
SECONDS_OF_ECHOES = 1.0
MESSAGE = bytes(range(256)) * 50_000
BLOWS = ("kill", "cancel", "close", "stop", "kill", "kill")
SPIN = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): pass"


class Echoes(Job):
    async def work(self) -> bool:
        deadline = time.monotonic() + SECONDS_OF_ECHOES
        while await self.unit(0, operator.add, MESSAGE) == MESSAGE:
            if time.monotonic() > deadline:
                return True
        return False


@contextmanager
def busy_cores() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(cpu_count()):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", SPIN, str(os.getpid())]))
            stack.callback(spinner.kill)
        yield


class Target:
    """A pool to strike at."""

    def __init__(self) -> None:
        self.workers = [LocalWorker() for _ in range(WORKERS)]
        self.pool = Pool(self.workers)

    def strike(self, blow: str, job: Job) -> None:
        if blow == "kill":
            for worker in self.workers:
                worker.interrupt()
        elif blow == "close":
            self.close()
        else:
            getattr(job, blow)()
        if not job.wait(SECONDS_TO_CALL_A_HANG):
            raise TimeoutError(f"A job hung after {blow}")

    def close(self) -> None:
        (closing := threading.Thread(target=self.pool.close, daemon=True)).start()
        closing.join(SECONDS_TO_CALL_A_HANG)
        if closing.is_alive():
            raise TimeoutError("The pool hung as it closed")

    def require_every_worker(self) -> None:
        """They must all meet, or a hung one would hide behind the others."""
        meeting = threading.Barrier(WORKERS + 1, timeout=SECONDS_TO_CALL_A_HANG)
        self.pool.everywhere(lambda _: meeting.wait())
        meeting.wait()
        job = start_call(self.pool, operator.add, 2, 3)
        assert job.wait(SECONDS_TO_CALL_A_HANG) and job.result == 5, job.error


def require_right(job: Job, expected: Study, blow: str) -> None:
    assert job.error is None, job.error
    if isinstance(job, TrainingJob):
        assert blow != "kill" or not job.study.failures, job.study.failures
        for fit in job.study.fits:
            undisturbed = expected.fit(expected.task(), fit.name)
            assert np.array_equal(fit.held_out[0].probabilities, undisturbed.held_out[0].probabilities)
    else:
        assert job.result is True or (job.cancelled and blow != "kill")


def survive(blows: int, seed: int) -> tuple[Counter[str], list[float]]:
    """How many of each blow met a running job, and the seconds until the workers were back from each."""
    chance, dealt, recoveries = random.Random(seed), Counter[str](), []
    cohort = read_cohort(project_root() / "data/sample/simulated_vitamin_d.csv")
    spec = simple_spec(
        "vitamin_d_nmol_l", below=50, predictors=("age", "sex", "bmi"), algorithms=("logistic", "boosting")
    )
    target = Target()
    # With no grace, a cancelled unit is killed wherever it is.
    with busy_cores(), patch("dashboard_core.workers.pool.SECONDS_OF_GRACE", 0.001):
        began = time.monotonic()
        expected = run_study(cohort, spec, pool=target.pool)
        seconds_of_training = time.monotonic() - began
        while (count := dealt.total()) < blows:
            blow, trains = BLOWS[count % len(BLOWS)], count % 5 == 1
            job = start_training(plan_study(cohort, spec), target.pool) if trains else Echoes(target.pool, b"").start()
            if job.wait(chance.uniform(0, seconds_of_training if trains else SECONDS_OF_ECHOES)):
                continue
            began = time.monotonic()
            target.strike(blow, job)
            require_right(job, expected, blow)
            target = Target() if blow == "close" else target
            target.require_every_worker()
            dealt[blow] += 1
            print(f"\r{count + 1} of {blows}", end="" if count + 1 < blows else "\n", file=sys.stderr)
            recoveries.append(time.monotonic() - began)
        target.close()
    return dealt, recoveries


@click.command()
@click.option("--blows", default=200)
@click.option("--seed", default=1)
def main(blows: int, seed: int) -> None:
    dealt, recoveries = survive(blows, seed)
    print(f"{dealt.total()} blows with no hang and no wrong result: {dict(dealt)}")
    print(f"Until the job had ended and the workers were back: median {np.median(recoveries):.1f} s")
    print(f"The longest (a job whose worker is killed goes on to its end): {max(recoveries):.1f} s")


if __name__ == "__main__":
    main()
