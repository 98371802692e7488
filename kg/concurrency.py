"""A limit on how many threads do something slow at once."""

from threading import Semaphore

from kg.errors import BusyError


class Places:
    """A thread takes one with `with`. One that finds none in time is turned away, so that it holds up nobody."""

    def __init__(self, count: int, seconds: float, excuse: str) -> None:
        self._free, self._seconds, self._excuse = Semaphore(count), seconds, excuse

    def __enter__(self) -> None:
        if not self._free.acquire(timeout=self._seconds):
            raise BusyError(f"{self._excuse} Try again shortly.")

    def __exit__(self, *_: object) -> None:
        self._free.release()
