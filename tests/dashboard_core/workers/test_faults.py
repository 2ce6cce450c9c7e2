"""Workers and whole processes that die, on this machine and on a cluster."""

import operator
import os
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from dashboard_core import InputError, open_pool, open_study, run_study, simple_spec
from dashboard_core.training.training import start_training
from dashboard_core.workers.job import start_call
from dashboard_core.workers.pool import Pool
from tests.cohorts import PREDICTORS, simulated_frame

ALGORITHMS = ("logistic", "random_forest", "boosting")
SPEC = simple_spec("event", predictors=PREDICTORS, algorithms=ALGORITHMS, validation="holdout")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture(scope="module")
def undisturbed(cohort, pool):
    return run_study(cohort, SPEC, pool=pool)


def assert_same_results(study, expected):
    assert [fit.name for fit in study.fits] == list(ALGORITHMS)
    for fit, other in zip(study.fits, expected.fits, strict=True):
        np.testing.assert_array_equal(fit.held_out[0].probabilities, other.held_out[0].probabilities)


def test_a_killed_worker_changes_no_result_and_one_that_always_dies_fails_alone(cohort, undisturbed):
    with open_pool(1) as pool:
        worker = start_call(pool, operator.call, os.getpid)
        worker.wait()
        job = start_training(cohort, SPEC, pool)
        wait_until(lambda: job.study.fits)
        assert not job.done
        psutil.Process(worker.result).kill()
        fatal = start_call(pool, os._exit, 1)
        assert fatal.wait(120)
        assert job.wait(120)
    assert "lack of memory" in fatal.error
    assert_same_results(job.study, undisturbed)


def test_a_killed_command_leaves_no_worker_and_resumes_from_its_finished_fits(tmp_path, undisturbed):
    simulated_frame().to_csv(tmp_path / "cohort.csv", index=False)
    (tmp_path / "spec.toml").write_text(SPEC.to_toml())
    command = [sys.executable, "-m", "dashboard_ui.cli", "run", "cohort.csv", "--spec", "spec.toml", "--workers", "1"]
    command += ["--out", "a.study"]
    partial = tmp_path / "a.study.partial"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: list(partial.glob("*.fit")))
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert workers
    wait_until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    assert not (tmp_path / "a.study").exists()
    with open_pool(1) as idle:
        first = SPEC.changed(candidates=SPEC.candidates[:1])
        kept = run_study(undisturbed.cohort, first, pool=idle, resume_folder=partial).fits[0]
    subprocess.run(command, cwd=tmp_path, check=True)
    resumed = open_study(tmp_path / "a.study")
    assert resumed.fits[0].seconds == kept.seconds
    assert_same_results(resumed, undisturbed)
    assert not partial.exists()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cohort, undisturbed):
    from distributed import LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, open_pool(scheduler=cluster.scheduler_address) as pool:
        job = start_training(cohort, SPEC, pool)
        wait_until(lambda: job.study.fits)
        assert not job.done
        psutil.Process(next(iter(cluster.workers.values())).pid).kill()
        assert job.wait(120)
    assert_same_results(job.study, undisturbed)


def test_workers_have_one_numeric_thread_even_when_scikit_learn_came_first():
    import sklearn  # noqa: F401
    from threadpoolctl import threadpool_info

    with open_pool(1) as pool:
        start_call(pool, np.sum, [1]).wait()
        (job := start_call(pool, operator.call, threadpool_info)).wait()
    assert {each["num_threads"] for each in job.result} == {1}


def test_a_bad_worker_count_is_refused():
    with pytest.raises(InputError, match="from 1 to 256"):
        open_pool(0)


class RecordingLane:
    def __init__(self):
        self.served, self.released, self.gate = [], [], threading.Event()

    def run(self, key, shared, function, arguments):
        self.gate.wait()
        self.served.append(shared)

    def release(self, key):
        self.released.append(key)

    def interrupt(self):
        self.gate.set()

    close = interrupt


def test_a_small_job_does_not_wait_behind_a_big_one_and_closed_jobs_leave_no_data():
    lane = RecordingLane()
    with Pool([lane]) as pool:
        big, small = pool.open_queue("big"), pool.open_queue("small")
        futures = [queue.submit(0, print) for queue in [big] * 20 + [small] * 3]
        lane.gate.set()
        for future in futures:
            future.result()
        small.close()
        wait_until(lambda: lane.released == [small.key])
    assert lane.served[:7].count("small") == 3
