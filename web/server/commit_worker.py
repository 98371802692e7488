"""The thread that lets waiting decisions through the gate, so that no request waits for HermiT."""

import logging
import threading
import time
from collections.abc import Sequence

from kg.curation.decisions import Decisions
from kg.model.proposal import Decision, Outcome
from kg.storage.failures import explained

_RETRY_SECONDS = 5
_LOOK_SECONDS = 0.02


class CommitWorker:
    """If the server stops first, the decisions wait for its next start."""

    def __init__(self, decisions: Decisions) -> None:
        self.problem = ""  # why the last attempt failed, if it did
        self._decisions = decisions
        self._wanted = False
        self._is_committing = False
        self._is_watching = False
        self._thread: threading.Thread | None = None
        self._changed = threading.Condition()

    @property
    def is_busy(self) -> bool:
        with self._changed:
            return self._wanted or self._is_committing

    def watch(self) -> None:
        """From now on it also finishes the decisions of processes that have died."""
        self._is_watching = True
        self.wake()

    def wake(self) -> None:
        with self._changed:
            self._wanted = True
            self._changed.notify_all()
            if not self._thread:
                self._thread = threading.Thread(target=self._run, name="commit_worker", daemon=True)
                self._thread.start()

    def outcomes(self, numbers: Sequence[int], seconds: float = 0) -> list[Decision]:
        """Waits this long at most for the first of them to be finished."""
        deadline = time.monotonic() + seconds
        while True:
            decisions = list(map(self._decisions.get, numbers))
            if time.monotonic() >= deadline or any(one.outcome is not Outcome.CHECKING for one in decisions):
                return decisions
            with self._changed:  # another process may be the one that commits them
                self._changed.wait(_LOOK_SECONDS)

    def _run(self) -> None:
        while True:
            with self._changed:
                is_wanted = self._changed.wait_for(lambda: self._wanted, _RETRY_SECONDS)
                if not (is_wanted or self.problem or self._is_watching):
                    self._thread = None
                    return
                self._wanted, self._is_committing = False, True
            try:
                if self._decisions.waiting():
                    self._decisions.commit_pending()
                self.problem = ""
            except Exception as error:  # such as a full disk, which may pass
                if self.problem != (problem := str(explained(error) or error)):
                    logging.getLogger(__name__).exception("The waiting decisions could not be finished")
                self.problem = problem
            with self._changed:
                self._is_committing = False
                self._changed.notify_all()
