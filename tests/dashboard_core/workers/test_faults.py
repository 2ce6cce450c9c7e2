"""Workers and whole processes that die, on this machine and on a cluster."""

import functools
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from multiprocessing.connection import Connection

import dask
import numpy as np
import psutil
import pytest

from benchmarks.kills import survive
from dashboard_core import InputError, open_pool, open_study, run_study, simple_spec
from dashboard_core.training.plan import plan_study
from dashboard_core.training.training import start_training
from dashboard_core.workers.job import result_of, start_call
from dashboard_core.workers.pool import Pool
from tests.cluster import running_cluster, wait_until
from tests.cohorts import PREDICTORS, simulated_frame

ALGORITHMS = ("logistic", "random_forest", "boosting")
SPEC = simple_spec("event", predictors=PREDICTORS, algorithms=ALGORITHMS, validation="holdout")
not_on_windows = pytest.mark.skipif(os.name == "nt", reason="Windows' pipes send no length ahead of a message")


@pytest.fixture(scope="module")
def undisturbed(cohort, pool):
    return run_study(cohort, SPEC, pool=pool)


def run_command(folder):
    simulated_frame().to_csv(folder / "cohort.csv", index=False)
    (folder / "spec.toml").write_text(SPEC.to_toml(), "utf-8")
    arguments = ["run", "cohort.csv", "--spec", "spec.toml", "--workers", "1", "--out", "a.study"]
    return [sys.executable, "-m", "dashboard_ui.cli", *arguments]


def assert_same_results(study, expected):
    assert [fit.name for fit in study.fits] == list(ALGORITHMS)
    for fit, other in zip(study.fits, expected.fits, strict=True):
        np.testing.assert_array_equal(fit.held_out[0].probabilities, other.held_out[0].probabilities)


def test_a_killed_worker_changes_no_result_and_one_that_always_dies_fails_alone(cohort, undisturbed):
    with open_pool(1) as pool:
        worker = start_call(pool, operator.call, os.getpid)
        worker.wait()
        job = start_training(plan_study(cohort, SPEC), pool)
        wait_until(lambda: job.study.fits)
        assert not job.done
        psutil.Process(worker.result).kill()
        fatal = start_call(pool, os._exit, 1)
        assert fatal.wait(120)
        assert job.wait(120)
    assert "lack of memory" in fatal.error
    assert_same_results(job.study, undisturbed)


def test_a_killed_command_leaves_no_worker_and_resumes_from_its_finished_fits(tmp_path, undisturbed):
    command = run_command(tmp_path)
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


def test_a_worker_killed_as_it_starts_is_replaced(monkeypatch):
    watch = psutil.Process

    def kill_the_first(pid):
        monkeypatch.undo()
        (worker := watch(pid)).kill()
        return worker

    with open_pool(1) as pool:
        monkeypatch.setattr(psutil, "Process", kill_the_first)
        job = start_call(pool, abs, -1)
        assert job.wait(60)
    assert (job.result, psutil.Process) == (1, watch)


@pytest.mark.parametrize("direction", ["to the worker", pytest.param("from the worker", marks=not_on_windows)])
def test_a_worker_killed_in_the_middle_of_a_message_is_replaced(direction, monkeypatch):
    size = 20_000_000
    message = b"x" * size
    with open_pool(1) as pool:
        worker = psutil.Process(result_of(start_call(pool, operator.call, os.getpid)))
        if direction == "to the worker":
            worker.suspend()
            job = start_call(pool, bytes, message)
            assert not job.wait(0.5)
            worker.kill()
        else:
            receive = Connection._recv

            def kill_once_the_length_has_come(pipe, length):
                if length > size:
                    monkeypatch.undo()
                    worker.kill()
                return receive(pipe, length)

            monkeypatch.setattr(Connection, "_recv", kill_once_the_length_has_come)
            job = start_call(pool, operator.mul, b"x", size)
        assert job.wait(60)
        assert job.result == message
        assert not worker.is_running()


def test_a_worker_that_died_while_idle_does_not_use_up_the_next_units_second_try(tmp_path):
    die_once = f"import os; first = not os.path.exists(mark := {str(tmp_path / 'died')!r}); open(mark, 'w').close()\n"
    with open_pool(1) as pool:
        worker = psutil.Process(result_of(start_call(pool, operator.call, os.getpid)))
        time.sleep(0.2)
        worker.kill()
        time.sleep(0.5)
        job = start_call(pool, exec, die_once + "if first: os._exit(1)", {})
        assert job.wait(60)
    assert (job.error, (tmp_path / "died").exists()) == (None, True)


def test_kills_and_cancels_at_random_instants_on_busy_cores_hang_nothing():
    assert survive(4, seed=1)[0] == {"kill": 1, "cancel": 1, "stop": 1, "close": 1}


def test_a_job_whose_pool_closes_is_cancelled_and_does_not_blame_memory():
    with open_pool(1) as pool:
        result_of(start_call(pool, abs, 1))
        running = start_call(pool, time.sleep, 600)
        assert not running.wait(0.3)
    for job in (running, start_call(pool, abs, 1)):
        assert job.wait(60)
        assert (job.cancelled, job.error) == (True, None)


@pytest.mark.parametrize(("cores", "gigabytes", "workers"), [(16, 1, 1), (16, 4, 2), (16, 64, 8), (2, 64, 2)])
def test_the_default_number_of_workers_allows_for_memory(cores, gigabytes, workers, monkeypatch):
    monkeypatch.setattr("dashboard_core.workers.pool.cpu_count", lambda: cores)
    monkeypatch.setattr("distributed.system.memory_limit", lambda: gigabytes * 2**30)
    with open_pool() as pool:
        assert pool.workers == workers


@pytest.mark.skipif(os.name == "nt", reason="on Windows, Ctrl-C cannot be sent to one process alone")
def test_ctrl_c_ends_a_command_whose_worker_does_not_answer(tmp_path):
    command = run_command(tmp_path)
    # Tests that were started in a shell's background pass on a deafness to Ctrl-C.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        wait_until(lambda: list(tmp_path.glob("*.partial/*.fit")))
        worker = max(psutil.Process(process.pid).children(), key=lambda each: each.memory_info().rss)
        worker.suspend()
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in said, worker.is_running()) == (1, False, False)
    assert list(tmp_path.glob("*.partial/*.fit"))


def test_a_cluster_that_loses_a_worker_and_then_its_scheduler_gives_the_local_results(cohort, undisturbed, tmp_path):
    with running_cluster(tmp_path, workers=2) as cluster, open_pool(scheduler=cluster.address) as pool:
        job = start_training(plan_study(cohort, SPEC), pool)
        wait_until(lambda: job.study.fits)
        cluster.workers[0].kill()
        wait_until(lambda: len(job.study.fits) > 1)
        assert not job.done
        cluster.kill()
        cluster.start(workers=1)
        assert job.wait(120)
        wait_until(lambda: not cluster.held())
    assert_same_results(job.study, undisturbed)


def test_a_cluster_that_fails_is_named_as_the_cause_and_holds_nothing_up(tmp_path):
    with running_cluster(tmp_path) as cluster, dask.config.set({"distributed.comm.timeouts.connect": "2s"}):
        with open_pool(scheduler=cluster.address) as pool:
            job = start_call(pool, time.sleep, 600)
            wait_until(cluster.held)
            cluster.workers[0].kill()
            assert job.wait(60)
            assert f'scheduler at "{cluster.address}" has no workers' in job.error

            psutil.Process(cluster.scheduler.pid).suspend()
            job = start_call(pool, abs, 1)
            assert job.wait(60)
            assert f'scheduler at "{cluster.address}" was lost' in job.error
            job = start_call(pool, abs, 1)
            assert not job.wait(0.2)
        assert job.wait(60)
        assert job.cancelled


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
