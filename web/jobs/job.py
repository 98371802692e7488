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
    IMPORT = "import"
    DOCUMENTS = "documents"
    TERMS = "terms"
    LEARN = "learn"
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
        return self if self in (Task.CHECK, Task.EXPORT) else "learning"


class Stage(StrEnum):
    RUNNING = "running"
    ASKING = "asking"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"


class Answer(StrEnum):
    REPLACE = "replace"
    KEEP = "keep"  # both
    CANCEL = "cancel"


class Job:
    """As it was when each property was first read."""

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
        """The worker's last word: `summary`, `problem` or `question`, with `warnings` and `time`."""
        return self.read("ending")

    @property
    def task(self) -> Task:
        return Task(self.request["task"])

    @property
    def answer(self) -> Answer | None:
        """To the question of the job that this one goes on from."""
        return Answer(given) if (given := self.request["options"].get("answer")) else None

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
    def stage(self) -> Stage:
        is_alive = self.is_alive  # first, since a worker writes its ending and then dies
        if "question" in self.ending:
            return Stage.CANCELLED if self.read("cancelled") else Stage.ASKING
        if self.ending:
            return Stage.FAILED if "problem" in self.ending else Stage.DONE
        if is_alive:
            return Stage.RUNNING
        if self.read("cancelled"):
            return Stage.CANCELLED
        return Stage.FAILED if self.read("exit").get("status") == -signal.SIGALRM else Stage.INTERRUPTED

    @property
    def problem(self) -> str:
        return str(self.ending.get("problem", "It ran past the limit of `upload_seconds`."))

    @property
    def can_be_cancelled(self) -> bool:
        """An import may have committed at any moment, and could not be called cancelled then."""
        return self.stage is Stage.RUNNING and self.task is not Task.IMPORT
