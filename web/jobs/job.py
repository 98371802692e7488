"""A job's folder. All that is known about a job is in there, so it outlives the server that started it."""

import fcntl
import json
import re
import signal
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from kg.files import write_atomically


class Task(StrEnum):
    """What a job does."""

    IMPORT = "import"
    DOCUMENTS = "documents"
    TERMS = "terms"
    LEARN = "learn"
    DATA = "data"
    CHECK = "check"
    EXPORT = "export"
    DEFINE = "define"
    CLASSIFY = "classify"
    CLUSTER = "cluster"

    @property
    def is_consumers(self) -> bool:
        return self in (Task.DEFINE, Task.CLASSIFY, Task.CLUSTER)

    @property
    def lane(self) -> str:
        """One job runs in each. Learning reads the ontology and the documents, so they must not change under it."""
        if self.is_consumers:
            return "consumers"
        return self if self in (Task.DATA, Task.CHECK, Task.EXPORT) else "learning"


class JobStage(StrEnum):
    """Whether a job is running, waits for an answer, or how it has ended."""

    RUNNING = "running"
    ASKING = "asking"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"


class JobAnswer(StrEnum):
    """A curator's reply when a job asks whether to replace something."""

    REPLACE = "replace"
    KEEP = "keep"  # both
    CANCEL = "cancel"


class Job:
    """A background task, read from its folder. Each property is as it was when it was first read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = int(folder.name)
        self.files = folder / "files"  # what was uploaded, or is to be downloaded
        self.lock = folder / "lock"  # the worker holds it for as long as it lives

    def read(self, name: str) -> dict[str, Any]:
        try:
            return json.loads((self.folder / f"{name}.json").read_bytes())  # type: ignore[no-any-return]
        except FileNotFoundError:
            return {}

    def write(self, name: str, /, **values: object) -> None:
        write_atomically(self.folder / f"{name}.json", json.dumps(values).encode())

    def as_uploaded(self, message: str) -> str:
        """With the names that the user knows, and not this machine's paths."""
        return re.sub(re.escape(f"{self.files}/") + r"(\d{5}-\w+/)?", "", message)

    @cached_property
    def request(self) -> dict[str, Any]:
        return self.read("request")

    @cached_property
    def progress(self) -> dict[str, Any]:
        return self.read("progress")

    @cached_property
    def ending(self) -> dict[str, Any]:
        """What the worker wrote at its end: `summary`, `problem` or `question`, with `warnings` and `time`."""
        return self.read("ending")

    @property
    def task(self) -> Task:
        return Task(self.request["task"])

    @property
    def answer(self) -> JobAnswer | None:
        """To the question of the job that this one goes on from."""
        return JobAnswer(given) if (given := self.request["options"].get("answer")) else None

    @property
    def uploads(self) -> list[Path]:
        return sorted(self.files.glob("*/*"))

    @cached_property
    def is_alive(self) -> bool:
        with self.lock.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    @cached_property
    def stage(self) -> JobStage:
        is_alive = self.is_alive  # first, since a worker writes its ending and then dies
        if "question" in self.ending:
            return JobStage.CANCELLED if self.read("cancelled") else JobStage.ASKING
        if self.ending:
            return JobStage.FAILED if "problem" in self.ending else JobStage.DONE
        if is_alive:
            return JobStage.RUNNING
        if self.read("cancelled"):
            return JobStage.CANCELLED
        return JobStage.FAILED if self.read("exit").get("status") == -signal.SIGALRM else JobStage.INTERRUPTED

    @property
    def problem(self) -> str:
        return str(self.ending.get("problem", "It ran past the limit of `upload_seconds`."))

    @property
    def can_be_cancelled(self) -> bool:
        """An import may have committed at any moment, and could not be called cancelled then."""
        return self.stage is JobStage.RUNNING and self.task is not Task.IMPORT
