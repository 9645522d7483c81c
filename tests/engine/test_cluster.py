import socket
import subprocess
import sys
from contextlib import nullcontext

import pytest

from mtqa_plugin import Checker, MtqaError, Settings, check_file
from mtqa_plugin.jobs.run import Run
from tests.job_files import numbered_pairs, write_job

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster_of_two(tmp_path):
    """No nanny restarts a worker, since that would race with closing the cluster."""
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1", "--memory-limit=0"]
        workers = [subprocess.Popen([*command, *options, f"--local-directory={tmp_path}"]) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=180)
            yield cluster, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_bytes(
    tmp_path, samples, monkeypatch, cluster_of_two
):
    monkeypatch.setattr("mtqa_plugin.engine.measuring.WINDOW_PER_WORKER", 40)
    job = write_job(tmp_path / "job.xlf", numbered_pairs(800))
    settings = Settings(model="light", termbase=samples / "terms.tbx", cache=False, workers=1)
    check_file(job, output=tmp_path / "here.xlf", settings=settings)
    cluster, workers = cluster_of_two
    done = []

    def kill_a_worker(count):
        done.append(count)
        if sum(done) > 200:
            workers[0].kill()

    settings = settings.changed(scheduler=cluster.scheduler_address)
    with Checker(settings) as checker, checker.assessor() as assessor:
        checking = Run(assessor, lambda *_: nullcontext(kill_a_worker))
        run = checking.check(checking.plan([job], tmp_path / "there.xlf", False, None, []))
    assert cluster.scheduler.n_tasks >= len(done) > 10
    assert workers[0].wait() != 0
    assert not run.failures
    assert (tmp_path / "there.xlf").read_bytes() == (tmp_path / "here.xlf").read_bytes()


def test_a_scheduler_that_does_not_answer_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.engine.workers.CLUSTER_WAIT_SECONDS", 0.2)
    with socket.socket() as closed, pytest.raises(MtqaError, match="cannot use the Dask scheduler"):
        closed.bind(("127.0.0.1", 0))
        check_file(write_job(tmp_path / "job.xlf"), scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
