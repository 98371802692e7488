"""Errors whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class OntograftError(Exception):
    """Something that the user can act on. Front ends show the message and no traceback."""


class InputError(OntograftError):
    """A file, name or argument that cannot be used."""


class FileError(InputError):
    """A file that cannot be read or written."""

    def __init__(self, name: object, problem: str, line: int | None = None) -> None:
        super().__init__(str(name), problem, line)  # as pickle needs them, to cross to another process

    def __str__(self) -> str:
        name, problem, line = self.args
        return f"{name}, line {line}: {problem}" if line else f"{name}: {problem}"


class ContentError(InputError):
    """Content that cannot be read. `naming` turns it into a FileError."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line


@contextmanager
def naming(name: object) -> Iterator[None]:
    try:
        yield
    except ContentError as error:
        raise FileError(name, error.problem, error.line) from error


class NotFoundError(InputError):
    """No concept or proposal goes by that name."""


class RefusedError(OntograftError):
    """The input is fine, and the answer is no."""


class AlreadyDecidedError(RefusedError):
    """Someone decided the proposal first."""


class UncheckedError(RefusedError):
    """The change could not be fully checked, and lands only if the curator confirms it."""


class WouldReplaceError(InputError):
    """Going ahead would put new content in place of some that is stored, so the user must say so."""

    def __init__(self, loss: str, advice: str) -> None:
        super().__init__(loss, advice)
        self.loss = loss

    def __str__(self) -> str:
        return " ".join(self.args)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with a message on what has become of the work."""


class LoginError(OntograftError):
    """The name or the password is wrong."""


class LimitError(OntograftError):
    """Work was stopped at a limit on time, memory or size."""


class ThrottledError(LimitError):
    """There have been too many attempts."""


class BusyError(LimitError):
    """Every worker is in use."""


class UnacceptableError(InputError):
    """The answer exists in none of the formats that were asked for."""


class RemoteError(OntograftError):
    """Another server has failed."""


class StorageError(OntograftError):
    """The workspace's files cannot be read or written."""


class DiskFullError(StorageError):
    """There is no room left for them."""
