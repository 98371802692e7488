"""Query workers, started on demand and replaced when they die."""

import pickle
import signal
import subprocess
import sys
import threading
import weakref
from contextlib import suppress

from kg.errors import BusyError, InputError, LimitError, OntograftError
from kg.settings import Limits
from kg.sparql.messages import Answer, Request

WORKERS = 4
_WAIT_SECONDS = 5


class _Worker:
    """Not multiprocessing, which would run an unguarded calling script again in each worker."""

    def __init__(self, memory_mb: int) -> None:
        command = [sys.executable, "-P", "-m", "kg.sparql.worker", str(memory_mb * 2**20)]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        weakref.finalize(self, _stop, self.process)

    def ask(self, request: Request, limits: Limits) -> Answer | OntograftError:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((request, limits.query_seconds), self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)  # type: ignore[no-any-return]
        except (EOFError, OSError, pickle.UnpicklingError):
            if self.process.wait() == -signal.SIGALRM:
                return LimitError(f"The query ran past the limit of {limits.query_seconds:g} s.")
            return LimitError(
                f"The query crashed its worker: it is nested too deeply, or needs over {limits.query_memory_mb} MB."
            )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # leaving the block closes its pipes and reaps it
        pass


class QueryPool:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._places = threading.BoundedSemaphore(WORKERS)

    def ask(self, request: Request, limits: Limits) -> Answer:
        if len(request.query) > limits.query_characters:
            raise InputError(f"The query is longer than the limit of {limits.query_characters:,} characters.")
        if not self._places.acquire(timeout=_WAIT_SECONDS):
            raise BusyError("Every query worker is busy. Try again shortly.")
        try:
            worker = self._live_worker(limits)
            reply = worker.ask(request, limits)
            self._idle.append(worker)
        finally:
            self._places.release()
        if isinstance(reply, OntograftError):
            raise reply
        return reply

    def _live_worker(self, limits: Limits) -> _Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                pass
            return worker
        return _Worker(limits.query_memory_mb)
