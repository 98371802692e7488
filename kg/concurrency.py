"""A limit on how many threads do something slow at once."""

from threading import Semaphore

from kg.errors import BusyError


class ConcurrencyLimit:
    """A semaphore for `with`, which raises BusyError when no slot is free in time."""

    def __init__(self, count: int, seconds: float, message: str) -> None:
        self._free, self._seconds, self._message = Semaphore(count), seconds, message

    def __enter__(self) -> None:
        if not self._free.acquire(timeout=self._seconds):
            raise BusyError(f"{self._message} Try again shortly.")

    def __exit__(self, *_: object) -> None:
        self._free.release()
