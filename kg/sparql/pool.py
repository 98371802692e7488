"""Query workers, started on demand and replaced when they die."""

import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kg.errors import BusyError, LimitError, OntograftError
from kg.sparql.messages import Request, Update, WorkerContext

WORKERS = 4
WAIT_SECONDS = 3


class _Worker:
    """Not multiprocessing, which would run an unguarded calling script again in each worker."""

    def __init__(self, memory_mb: int) -> None:
        self.memory_mb = memory_mb
        self._contexts: dict[int, WorkerContext] = {}  # as the process has them, by view
        command = [sys.executable, "-P", "-m", "kg.sparql.worker", str(memory_mb * 2**20)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        weakref.finalize(self, _stop, self.process)

    def send(self, request: Request, view: int, context: WorkerContext) -> None:
        assert self.process.stdin
        is_known, self._contexts[view] = self._contexts.get(view) is context, context
        self._running = "update" if isinstance(request, Update) else "query", context
        with suppress(OSError):  # `receive` finds out why
            pickle.dump((view, None if is_known else context, request), self.process.stdin)
            self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        try:
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return self._exit_error(*self._running)

    def _exit_error(self, kind: str, context: WorkerContext) -> OntograftError:
        match -self.process.wait():
            case signal.SIGALRM:
                return LimitError(f"The {kind} ran past the limit of {context.seconds:g} s.")
            case signal.SIGABRT:
                return LimitError(f"The {kind} needs more than the limit of {self.memory_mb:,} MB of memory.")
            case signal.SIGSEGV | signal.SIGBUS:
                return LimitError(f"The {kind} crashed its worker: it has too many clauses, or is nested too deeply.")
            case status:
                cause = f"signal {status}" if status > 0 else f"status {-status}"
                return BusyError(f"The worker that ran the {kind} ended with {cause}. Try again.")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # leaving the block closes its pipes and reaps it
        pass


class PendingRequest:
    """A request that a worker has been given. It keeps its slot in the pool until `result` is called."""

    def __init__(self, worker: _Worker, release: Callable[[_Worker | None], None]) -> None:
        self._worker = worker
        self._release = release

    def fileno(self) -> int:
        """It can be read when the result is there."""
        assert self._worker.process.stdout
        return self._worker.process.stdout.fileno()

    def result(self) -> Any:
        try:
            reply = self._worker.receive()
        except BaseException:  # such as Ctrl-C, after which the worker would answer the wrong request
            self._release(None)
            raise
        self._release(self._worker)
        if isinstance(reply, OntograftError):
            raise reply
        return reply


class QueryPool:
    """A fixed number of worker processes that run requests."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._slots = threading.BoundedSemaphore(WORKERS)
        self._waiting: set[int] = set()  # threads
        self._last_start = 0.0

    def ask(self, request: Request, view: int, context: WorkerContext, memory_mb: int) -> Any:
        self._waiting.add(threading.get_ident())
        # While slow queries hold every worker, waiting would take up the server's threads as well.
        has_slot = self._slots.acquire(timeout=max(self._last_start + WAIT_SECONDS - time.monotonic(), 0))
        self._waiting.remove(threading.get_ident())
        if not has_slot:
            raise BusyError(f"All {WORKERS} query workers are busy. Try again shortly.")
        return self._start(request, view, context, memory_mb).result()

    def begin(self, request: Request, view: int, context: WorkerContext, memory_mb: int) -> PendingRequest | None:
        """None if it would have to wait, or others are waiting."""
        if self._waiting or not self._idle or not self._slots.acquire(blocking=False):
            return None
        return self._start(request, view, context, memory_mb)

    def _start(self, request: Request, view: int, context: WorkerContext, memory_mb: int) -> PendingRequest:
        self._last_start = time.monotonic()
        try:
            (worker := self._live_worker(memory_mb)).send(request, view, context)
        except BaseException:
            self._release(None)
            raise
        return PendingRequest(worker, self._release)

    def _release(self, worker: _Worker | None) -> None:
        self._idle += [worker] if worker else []
        self._slots.release()

    def _live_worker(self, memory_mb: int) -> _Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).memory_mb != memory_mb or worker.process.poll() is not None:
                pass
            return worker
        return _Worker(memory_mb)
