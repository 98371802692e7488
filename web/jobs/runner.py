"""Starting, finding and cancelling jobs."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from kg.errors import NotFoundError, RefusedError
from kg.storage.journal.revisions import now
from kg.workspace import Workspace
from web.jobs.job import Job, JobAnswer, JobStage, Task

_KEPT = 3  # of each task
_DYING_SECONDS = 5


class Jobs:
    """Starts a workspace's jobs, one in each lane, and keeps the latest."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = workspace.cache / "jobs"

    def all(self) -> list[Job]:
        """Newest first."""
        jobs = (Job(path.parent) for path in self._folder.glob("[0-9]*/request.json"))
        return sorted((job for job in jobs if job.request), key=lambda job: -job.id)

    def get(self, number: int) -> Job:
        for job in self.all():
            if job.id == number:
                return job
        raise NotFoundError("That job is no longer kept. Start it again from the overview.")

    def start(self, task: Task, author: str, save: Callable[[Path], object] = lambda _: None, **options: object) -> Job:
        """`save` puts the uploaded files into the folder that it is given."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "start.lock"):
            known = self.all()
            if busy := next(
                (job for job in known if job.task.lane == task.lane and job.stage is JobStage.RUNNING), None
            ):
                raise RefusedError(
                    f"{busy.request['author']} has started something that is still running. Wait for it."
                )
            asking = (job for job in known if job.task.lane == task.lane and job.stage is JobStage.ASKING)
            if "answer" not in options and (waiting := next(asking, None)):  # a newer job would hide its question
                page = {Task.DEFINE: "Classify", Task.CLASSIFY: "Classify", Task.CLUSTER: "Cluster"}.get(waiting.task)
                raise RefusedError(
                    f"An upload waits for your answer on the page {page or 'Overview'}. Give that first."
                )
            job = Job(self._folder / str(max((job.id for job in known), default=0) + 1))
            shutil.rmtree(job.folder, ignore_errors=True)  # left by a crash
            try:
                job.files.mkdir(parents=True)
                save(job.files)
                self._launch(job, task=task, author=author, time=now(), options=options)
            except BaseException:
                shutil.rmtree(job.folder, ignore_errors=True)
                raise
            self._tidy(task, known)
        return job

    def cancel(self, job: Job, author: str) -> None:
        """Every step of a job is safe against a crash, so it is simply killed."""
        if not job.can_be_cancelled:
            raise RefusedError(
                "An import cannot be cancelled." if job.stage is JobStage.RUNNING else "It has ended already."
            )
        job.write("cancelled", author=author)
        with suppress(ProcessLookupError), FileLock(self._folder / "start.lock"):
            os.killpg(job.read("process")["id"], signal.SIGKILL)
        deadline = time.monotonic() + _DYING_SECONDS
        while Job(job.folder).is_alive and time.monotonic() < deadline:
            time.sleep(0.02)

    def answer(self, job: Job, author: str, answer: JobAnswer) -> None:
        """Starts a job that has asked again, with its files, or else drops them."""

        def take_over(folder: Path) -> None:
            if Job(job.folder).stage is not JobStage.ASKING or not job.files.exists():
                raise RefusedError("That question is no longer open.")
            job.write("cancelled", author=author)
            job.files.replace(folder)

        if answer is JobAnswer.CANCEL:
            with TemporaryDirectory(dir=self._folder) as dropped:
                take_over(Path(dropped))
        else:
            self.start(job.task, author, take_over, **job.request["options"] | {"answer": answer})

    def _launch(self, job: Job, **request: object) -> None:
        command = [sys.executable, "-P", "-m", "web.jobs.worker", str(self._workspace.path), str(job.folder)]
        with job.lock.open("w") as lock, (job.folder / "log.txt").open("w") as log:
            # The worker inherits the lock, so there is no moment at which the job would seem dead.
            fcntl.flock(lock, fcntl.LOCK_EX)
            job.write("request", **request)
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                # Otherwise torch's waiting threads spin, which is slow beside a busy server.
                env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
            )
            job.write("process", id=process.pid)
        threading.Thread(target=_await_exit, args=(job, process), daemon=True).start()

    def _tidy(self, task: Task, older: list[Job]) -> None:
        last_done = latest(older, task, stage=JobStage.DONE)
        for place, job in enumerate((job for job in older if job.task is task), 1):
            if place >= _KEPT and job is not last_done:
                shutil.rmtree(job.folder, ignore_errors=True)
            elif job.task is not Task.EXPORT:
                shutil.rmtree(job.files, ignore_errors=True)


def latest(jobs: Iterable[Job], *tasks: Task, stage: JobStage | None = None) -> Job | None:
    """`jobs` come newest first."""
    return next((job for job in jobs if job.task in tasks and stage in (None, job.stage)), None)


def _await_exit(job: Job, process: "subprocess.Popen[bytes]") -> None:
    if (status := process.wait()) and job.folder.exists():
        job.write("exit", status=status)
