import os
import signal
import socket
from contextlib import closing, nullcontext

import pytest

from mtqa_plugin import MtqaError, Settings, check_file
from mtqa_plugin.pipeline.run import Checker
from tests.jobs import numbered_pairs, write_job

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_midway_gives_the_same_bytes(tmp_path, samples, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.pipeline.measuring.WINDOW_PER_WORKER", 40)
    job = write_job(tmp_path / "job.xlf", numbered_pairs(800))
    settings = Settings(model="light", termbase=samples / "terms.tbx", cache=False, workers=1)
    check_file(job, output=tmp_path / "here.xlf", settings=settings)
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
    )
    done, killed = [], []

    def kill_a_worker(count):
        done.append(count)
        if sum(done) > 200 and not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    settings = settings.changed(scheduler=cluster.scheduler_address)
    with cluster:
        with closing(Checker(settings, lambda *_: nullcontext(kill_a_worker))) as checker:
            run = checker.check(checker.plan([job], tmp_path / "there.xlf", False, None, []))
        assert cluster.scheduler.n_tasks >= len(done) > 10
    assert killed
    assert not run.failures
    assert (tmp_path / "there.xlf").read_bytes() == (tmp_path / "here.xlf").read_bytes()


def test_a_scheduler_that_does_not_answer_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.pipeline.workers.CLUSTER_WAIT_SECONDS", 0.2)
    with socket.socket() as closed, pytest.raises(MtqaError, match="cannot use the Dask scheduler"):
        closed.bind(("127.0.0.1", 0))
        check_file(write_job(tmp_path / "job.xlf"), scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
