"""The process that does one job."""

import os
import resource
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from kg.documents.term_list import as_document, read_terms
from kg.errors import Hint, WouldReplaceError
from kg.exporting.export import file_name
from kg.progress import Progress
from kg.storage.failures import explained
from kg.storage.journal.revisions import now
from kg.workspace import Workspace
from web.jobs.job import Job, JobAnswer, Task
from web.jobs.questions import QuestionError, ask_about, replacing_if_confirmed
from web.rendering.hints import PAGES

if TYPE_CHECKING:
    from learners.learning import LearnResult

T = TypeVar("T")
_REPORT_SECONDS = 0.5
_MOST_WARNINGS = 200
_NICENESS = 5  # curators come first


class _JobProgress(Progress):
    hints = PAGES

    def __init__(self, job: Job) -> None:
        self.warnings: list[str] = []
        self._job = job
        self._written = 0.0

    def track(self, items: Iterable[T], step: str, total: int | None = None) -> Iterator[T]:
        total = len(items) if total is None and isinstance(items, Sized) else total
        self.report(step, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self.report(step, done, total)

    def report(self, step: str, done: int = 0, total: int | None = None) -> None:
        if time.monotonic() - self._written > _REPORT_SECONDS:
            self._job.write("progress", step=step, done=done, total=total)
            self._written = time.monotonic()

    def warn(self, message: str) -> None:
        self.warnings.append(message)


class _JobRunner:
    """Each task's method returns a sentence on what it did."""

    def __init__(self, workspace: Workspace, job: Job) -> None:
        self.progress = _JobProgress(job)
        self._workspace = workspace
        self._job = job
        self._options: dict[str, Any] = job.request["options"]

    def run(self) -> str:
        return self._consume() if self._job.task.is_consumers else str(getattr(self, f"_{self._job.task}")())

    def _consume(self) -> str:
        self.progress.report("Reading files")
        from web.jobs.classification import ClassificationJob

        self._limit()
        return ClassificationJob(self._workspace, self._job, self.progress, _stop_timer).run()

    def _import(self) -> str:
        self._limit()
        self.progress.report("Reading and classifying")
        file, author = self._job.files / self._options["name"], self._job.request["author"]
        replace, encoding, force = self._options["replace"], self._options["encoding"], bool(self._job.answer)
        result = self._workspace.import_upload(file, author, replace=replace, force=force, encoding=encoding)
        self.progress.warnings += [] if self._options.get("is_new") else result.warnings
        if result.missing_imports:
            self.progress.warn(f"Imports are missing. {Hint.SUPPLY_IMPORTS.worded(PAGES)}")
        if not result.changed:
            return f"{file.name} is what the workspace has already."
        counts = result.counts()
        return f"Imported {file.name}. Concepts: {result.concepts:,}." + f" Your changes: {counts}." * bool(counts)

    def _documents(self) -> str:
        self._limit()
        self.progress.report("Reading files")
        uploads, options = self._job.uploads, self._options
        with replacing_if_confirmed(uploads, self._workspace, self._job, self.progress):
            added = self._workspace.library.add(uploads, options["column"], self.progress, options["encoding"])
            _stop_timer()
        self._workspace.mentions.catch_up()
        return f"Documents read: {len(added.digests):,}, of which {added.new:,} are new."

    def _terms(self) -> str:
        [file], documents = self._job.uploads, self._workspace.documents
        listed = read_terms(file, self._options["column"], self.progress, self._options["encoding"])
        document = as_document(file.name, listed)
        ask_about({file.name: len(lists)} if (lists := documents.other_lists(document)) else {}, self._job)
        self.progress.report("Loading the learners")
        from learners.learning import learn_terms

        result = learn_terms(self._workspace, file.name, listed, self._options["language"], self.progress)
        if self._job.answer is JobAnswer.REPLACE:
            documents.replace_lists(document)
        return f"Terms: {len(listed):,}. {_proposal_count(result)}"

    def _learn(self) -> str:
        self.progress.report("Loading the learners")
        from learners.learning import learn_library

        return _proposal_count(learn_library(self._workspace, self._options["language"], self.progress))

    def _data(self) -> str:
        self._limit()
        self.progress.report("Reading and reasoning")
        result = self._workspace.data.load(self._job.uploads[0], self._job.request["author"], self._options["graph"])
        self.progress.warnings += result.warnings
        return str(result)

    def _check(self) -> str:
        self.progress.report("Checking")
        revision, report = self._workspace.revision, self._workspace.check()
        self._job.write("report", revision=revision, **report.as_json(PAGES), gaps=report.gaps)
        return f"Checked revision {revision}."

    def _export(self) -> str:
        self.progress.report("Writing")
        form, revision = self._options["format"], self._workspace.revision
        name = file_name(self._workspace.source_path, form)
        with self._workspace.documents.in_use():  # a summary quotes them
            self.progress.warnings += self._workspace.export(self._job.files / name, form).warnings
        self._job.write("download", name=name, revision=revision)
        return f"{name} is ready, as of revision {revision}."

    def _limit(self) -> None:
        """The kernel ends the process when the timer rings, even inside a parser's own code."""
        limits = self._workspace.settings.limits
        signal.setitimer(signal.ITIMER_REAL, limits.upload_seconds)
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (limits.upload_memory_mb * 2**20,) * 2)


def _stop_timer() -> None:
    signal.setitimer(signal.ITIMER_REAL, 0)


def _proposal_count(result: "LearnResult") -> str:
    return f"New proposals: {result.proposals:,}."


def main(workspace: Path, job: Job) -> None:
    os.nice(_NICENESS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work = _JobRunner(Workspace(workspace), job)
    try:
        ending = {"summary": work.run()}
    except (QuestionError, WouldReplaceError) as error:
        question = error if isinstance(error, QuestionError) else QuestionError(error.worded(PAGES), JobAnswer.REPLACE)
        job.write("ending", question=str(question), answers=question.answers, time=now())
        return
    except MemoryError:
        ending = {"problem": "It needs more memory than there is, or than `upload_memory_mb` allows."}
    except Exception as error:
        if not (known := explained(error)):
            traceback.print_exc()
        fault = f"Ontograft has a fault: {error!r}. The details are in derived/jobs/{job.id}/log.txt."
        ending = {"problem": known.worded(PAGES) if known else fault}
    _stop_timer()
    if job.task is not Task.EXPORT:  # the workspace has its own copy of what it needs
        shutil.rmtree(job.files, ignore_errors=True)
    warnings = [job.as_uploaded(warning) for warning in work.progress.warnings]
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"And {len(warnings) - _MOST_WARNINGS:,} more."]
    job.write("ending", **{key: job.as_uploaded(text) for key, text in ending.items()}, warnings=warnings, time=now())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Job(Path(sys.argv[2])))
