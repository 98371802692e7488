"""Query workers, started on demand and replaced when they die."""

import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from typing import Any

from kg.errors import BusyError, LimitError, OntograftError
from kg.sparql.messages import Context, Dump, Query, Update

WORKERS = 4
_WAIT_SECONDS = 3


class _Worker:
    """Not multiprocessing, which would run an unguarded calling script again in each worker."""

    def __init__(self, memory_mb: int) -> None:
        self.memory_mb = memory_mb
        self._contexts: dict[int, Context] = {}  # as the process has them, by view
        command = [sys.executable, "-P", "-m", "kg.sparql.worker", str(memory_mb * 2**20)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        weakref.finalize(self, _stop, self.process)

    def ask(self, request: Query | Dump | Update, view: int, context: Context) -> Any:
        assert self.process.stdin and self.process.stdout
        is_known, self._contexts[view] = self._contexts.get(view) is context, context
        try:
            pickle.dump((view, None if is_known else context, request), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self._cause_of_death("update" if isinstance(request, Update) else "query", context) from None

    def _cause_of_death(self, kind: str, context: Context) -> OntograftError:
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


class QueryPool:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._places = threading.BoundedSemaphore(WORKERS)
        self._last_start = 0.0

    def ask(self, request: Query | Dump | Update, view: int, context: Context, memory_mb: int) -> Any:
        # While slow queries hold every worker, waiting would take up the server's threads as well.
        if not self._places.acquire(timeout=max(self._last_start + _WAIT_SECONDS - time.monotonic(), 0)):
            raise BusyError(f"All {WORKERS} query workers are busy. Try again shortly.")
        try:
            self._last_start = time.monotonic()
            worker = self._live_worker(memory_mb)
            reply = worker.ask(request, view, context)
            self._idle.append(worker)
        finally:
            self._places.release()
        if isinstance(reply, OntograftError):
            raise reply
        return reply

    def _live_worker(self, memory_mb: int) -> _Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).memory_mb != memory_mb or worker.process.poll() is not None:
                pass
            return worker
        return _Worker(memory_mb)
