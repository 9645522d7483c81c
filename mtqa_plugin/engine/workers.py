"""Where batches run: on threads, in processes, on a Dask cluster, or right here."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from typing import Any

from mtqa_plugin.errors import MtqaError

# Fewer segments than this are done before processes would have started.
FORK_FROM, SPAWN_FROM = 300, 5000
CLUSTER_WAIT_SECONDS = 30
DISTRIBUTION, RUNTIME = "mtqa-plugin", "onnxruntime"

Work = Callable[[Any], Any]


class FatalError(MtqaError):
    """A failure that every further file of the run would meet too."""


@cache
def installed_version(distribution: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(distribution)
    except PackageNotFoundError:  # A build under another name, such as onnxruntime-gpu.
        return str(import_module(distribution.replace("-", "_")).__version__)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Runs one picklable function on batches. Nothing starts until there is enough to do.

    A process that is spawned rather than forked imports the caller's main script again, so where
    forking is unsafe, processes are used only if the caller gave `count`.
    """

    def __init__(self, work: Work, count: int | None = None, scheduler: str | None = None):
        self.count = count or usable_cores()
        self._work, self._may_spawn = work, count is not None
        self._segments = 0
        self._warm = False
        self._starting = threading.Lock()
        self._open = ExitStack()
        self._threads: Executor | None = None
        self._elsewhere: Callable[[Any], Future] | None = None
        if scheduler:
            self._elsewhere = self._join_cluster(scheduler)

    def expect(self, segments: int) -> None:
        self._segments += segments

    def submit(self, batch: Any, releases_gil: bool) -> Future:
        with self._starting:
            if releases_gil and not self._elsewhere:
                self._threads = self._threads or self._start_threads()
                return self._threads.submit(self._work, batch)
            # The first batch runs here, so that forked processes inherit the dictionaries it loads.
            if self._warm and self.count > 1 and not self._elsewhere and not self._threads:
                self._elsewhere = self._start_processes()
        if self._elsewhere:
            return self._elsewhere(batch)
        self._warm = True
        done: Future = Future()
        done.set_result(self._work(batch))
        return done

    def close(self) -> None:
        self._open.close()

    def _own(self, executor: Executor) -> Executor:
        self._open.callback(executor.shutdown, cancel_futures=True)
        return executor

    def _start_threads(self) -> Executor:
        from threadpoolctl import threadpool_limits

        # Each of our threads has a core already, and numpy's own threads would only wait for one.
        self._open.enter_context(threadpool_limits(1, "blas"))
        return self._own(ThreadPoolExecutor(self.count))

    def _start_processes(self) -> Callable[[Any], Future] | None:
        if sys.platform == "linux" and threading.active_count() == 1:
            method, worthwhile = "fork", self._segments >= FORK_FROM
        else:
            method, worthwhile = "spawn", self._may_spawn and self._segments >= SPAWN_FROM
        if not worthwhile:
            return None
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import current_process, get_context

        if current_process().daemon:  # The worker of a pool may not have children.
            return None
        count = min(self.count, 61)  # The most that Windows allows.
        pool = ProcessPoolExecutor(count, get_context(method), _settle_in, (self._work,))
        self._own(pool)
        return lambda batch: pool.submit(_work_in_process, batch)

    def _join_cluster(self, address: str) -> Callable[[Any], Future]:
        try:
            from distributed import Client
        except ImportError as error:
            raise FatalError("--scheduler needs Dask: pip install 'mtqa-plugin[dask]'") from error
        try:
            client = self._open.enter_context(
                Client(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
            )
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            self.close()
            raise FatalError(f"cannot use the Dask scheduler at {address}: {error}") from error
        # Another version's measurements would enter the cache under this one's name.
        for name in (DISTRIBUTION, RUNTIME):
            ours, theirs = installed_version(name), client.run(installed_version, name, on_error="return")
            if any(version != ours for version in theirs.values()):
                self.close()
                raise FatalError(f"every Dask worker needs {name} {ours}")
        self.count = max(self.count, sum(client.nthreads().values()))
        # A task's result, unlike scattered data, is made again when the worker that held it dies.
        work = client.submit(pickle.loads, pickle.dumps(self._work), pure=False)
        # The client is the executor: its get_executor() fails a batch whose worker dies just after handing
        # it over. A batch goes as bytes, since Dask would search lists and tuples for tasks of its own.
        return lambda batch: client.submit(_work_on_cluster, work, pickle.dumps(batch), pure=False)


def result_of(future: Future) -> Any:
    """A batch's result, with a lost worker or cluster put in the user's terms."""

    try:
        return future.result()
    except (BrokenExecutor, CancelledError) as error:
        raise FatalError("the workers were lost; run again to resume from the cache") from error


_work_of_process: Work


def _settle_in(work: Work) -> None:
    global _work_of_process
    _work_of_process = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches them all; the parent answers it.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(2)


def _work_in_process(batch: Any) -> Any:
    return _work_of_process(batch)


def _work_on_cluster(work: Work, batch: bytes) -> Any:
    return work(pickle.loads(batch))
