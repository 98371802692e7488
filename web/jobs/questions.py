"""A job that would replace something ends with a question, and starts again with the answer."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from kg.progress import Progress
from kg.workspace import Workspace
from web.jobs.job import Job, JobAnswer

_SHOWN = 5


class QuestionError(Exception):
    """The job keeps its files until it is answered."""

    def __init__(self, question: str, *answers: JobAnswer) -> None:
        super().__init__(question)
        self.answers = answers


def ask_about(names: Mapping[str, int], job: Job) -> None:
    """`names` says how many stored namesakes each upload has."""
    if names and not job.answer:
        shown = [f"“{name}”" + f" (all {count} files of that name)" * (count > 1) for name, count in names.items()]
        listed = ", ".join(shown[:_SHOWN]) + f" and {len(names) - _SHOWN:,} more" * bool(shown[_SHOWN:])
        effect = "Replacing removes the earlier text, and the quotes and proposals that the new one does not bear out."
        raise QuestionError(
            f"The workspace has another version of {listed}. {effect}", JobAnswer.REPLACE, JobAnswer.KEEP
        )


def replacing_if_confirmed(
    uploads: list[Path], workspace: Workspace, job: Job, progress: Progress
) -> AbstractContextManager[None]:
    """For reading the uploads."""
    ask_about(workspace.documents.namesakes(uploads), job)
    if job.answer is not JobAnswer.REPLACE:
        return nullcontext()
    options = job.request["options"]
    return workspace.documents.replacing(uploads, options["column"], progress, options["encoding"])
