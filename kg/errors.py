"""Errors whose message is written for the user."""


class OntograftError(Exception):
    """Something that the user can act on. Front ends show the message and no traceback."""


class InputError(OntograftError):
    """A file, name or argument that cannot be used."""


class FileError(InputError):
    """A file that cannot be read or written."""

    def __init__(self, name: object, problem: str, line: int | None = None) -> None:
        super().__init__(f"{name}, line {line}: {problem}" if line else f"{name}: {problem}")


class NotFoundError(InputError):
    """No concept or proposal goes by that name."""


class AlreadyDecidedError(OntograftError):
    """Someone decided the proposal first."""


class LimitError(OntograftError):
    """Work was stopped at a limit on time, memory or size."""


class BusyError(LimitError):
    """Every worker is in use."""
