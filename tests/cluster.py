"""A real Dask scheduler and its workers on this machine, as processes that a test can kill."""

import subprocess
import sys
import time
from contextlib import contextmanager

from distributed import Client

from benchmarks.dashboard import free_port


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Cluster:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.address = f"tcp://127.0.0.1:{self.port}"
        self.scheduler, self.workers = None, []

    def start(self, workers=1):
        self.scheduler = self._launch("scheduler", "--port", str(self.port), "--dashboard-address", "127.0.0.1:0")
        alone = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder))
        self.workers = [self._launch("worker", self.address, *alone) for _ in range(workers)]
        with self._client() as client:
            client.wait_for_workers(workers, timeout=120)

    def kill(self):
        for process in filter(None, [self.scheduler, *self.workers]):
            process.kill()
            process.wait()

    def held(self):
        """How many tasks and pieces of data the scheduler and its workers hold."""
        with self._client() as client:
            kept = client.run(lambda dask_worker: len(dask_worker.data))
            return sum(kept.values()) + client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def _client(self):
        return Client(self.address, timeout=120, set_as_default=False)

    def _launch(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        with (self.folder / "cluster.log").open("ab") as log:
            return subprocess.Popen(command, stdout=log, stderr=log)


@contextmanager
def running_cluster(folder, workers=1):
    cluster = Cluster(folder)
    try:
        cluster.start(workers)
        yield cluster
    finally:
        cluster.kill()
