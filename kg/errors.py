"""Errors whose message is written for the user, and hints on what to do next."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum


class Hint(Enum):
    """A next step that each front end words in its own terms. The value is the wording for a Python caller."""

    TEXT_COLUMN = "Name it with `text_column`."
    LABEL_COLUMN = "Name it with `label_column`."
    ENCODING = "Name the right one with `encoding`."
    LANGUAGE = "Choose another with `language`."
    IMPORT_ONTOLOGY = "`Workspace.import_file` imports one."
    SUPPLY_IMPORTS = "Put them beside the source, name them in its catalog, or pass `fetch_imports=True`."
    REPLACE_ONTOLOGY = "Use another workspace, or pass `replace=True` to archive this one's proposals and changes."
    FORCE_IMPORT = "If they are meant to go, pass `force=True`."
    FORCE_OUTPUT = "Choose another name, or pass `force=True` to replace it."
    LIST_PROPOSALS = "The queue lists them."
    LIST_REVISIONS = "The history lists them."
    LIST_DOCUMENTS = "`workspace.documents.find()` lists them."
    REOPEN_PROPOSAL = "Reopen it first."
    EXPLAIN = "`workspace.explain` says why."
    DEFINE_SCHEME = "Define a scheme by rules or examples."
    REPLACE_SCHEME = "Give another name, or pass `overwrite=True`."
    CHOOSE_TRANSLATION_MODEL = "Name one with `model`, or in the setting translation.models."
    TRAIN_TRANSLATION_MODEL = "Train it again."
    REBUILD = "Delete the folder derived/, which is then rebuilt, or restore a backup."

    def worded(self, wordings: "HintWordings | None" = None, **details: object) -> str:
        return (wordings[self] if wordings else self.value).format(**details)


HintWordings = Mapping[Hint, str]  # one front end's, for every hint


class OntograftError(Exception):
    """Something that the user can act on. Front ends show the message and no traceback."""

    def __init__(self, message: str = "", *, hint: Hint | None = None, **details: object) -> None:
        """The message names no option, command or field. `details` fill the gaps in the hint's wordings."""
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.details = details

    def worded(self, wordings: HintWordings | None = None) -> str:
        """The message, followed by the hint in a front end's terms."""
        return f"{self.message} {self.hint.worded(wordings, **self.details)}" if self.hint else self.message

    def __str__(self) -> str:
        return self.worded()


class InputError(OntograftError):
    """A file, name or argument that cannot be used."""


class FileError(InputError):
    """A file that cannot be read or written."""

    def __init__(self, name: object, problem: str, line: int | None = None, *, hint: Hint | None = None) -> None:
        super().__init__(f"{name}, line {line}: {problem}" if line else f"{name}: {problem}", hint=hint)
        self.args = str(name), problem, line  # as pickle needs them, to cross to another process


class ContentError(InputError):
    """Content that cannot be read. `naming` turns it into a FileError."""

    def __init__(self, problem: str, line: int | None = None, *, hint: Hint | None = None) -> None:
        super().__init__(problem, hint=hint)
        self.problem = problem
        self.line = line


class MissingColumnError(ContentError):
    """A table lacks a column that is needed."""


@contextmanager
def naming(name: object) -> Iterator[None]:
    try:
        yield
    except ContentError as error:
        raise FileError(name, error.problem, error.line, hint=error.hint) from error


class NotFoundError(InputError):
    """No concept or proposal goes by that name."""


class RefusedError(OntograftError):
    """The input is fine, and the answer is no."""


class AlreadyDecidedError(RefusedError):
    """Someone decided the proposal first."""


class UncheckedError(RefusedError):
    """The change could not be fully checked, and is committed only if the curator confirms it."""


class WouldReplaceError(InputError):
    """Going ahead would put new content in place of some that is stored, so the user must say so."""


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
