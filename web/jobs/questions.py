"""A job that would replace something ends with a question, and starts again with the answer."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from kg.workspace import Workspace
from web.jobs.job import Answer, Job

_SHOWN = 5


class QuestionError(Exception):
    """The job keeps its files until it is answered."""

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question)
        self.answers = answers


def ask_about(names: list[str], job: Job) -> None:
    """`names` are those of the uploads that have a stored namesake."""
    if names and not job.answer:
        listed = ", ".join(f"“{name}”" for name in names[:_SHOWN]) + f" and {len(names) - _SHOWN:,} more" * bool(
            names[_SHOWN:]
        )
        effect = "Replacing removes the earlier text, and the quotes and proposals that the new one does not bear out."
        raise QuestionError(f"The workspace has another version of {listed}. {effect}", Answer.REPLACE, Answer.KEEP)


def taking_in(uploads: list[Path], workspace: Workspace, job: Job) -> AbstractContextManager[None]:
    """For reading the uploads."""
    ask_about(workspace.documents.namesakes(uploads), job)
    return workspace.documents.replacing(uploads) if job.answer is Answer.REPLACE else nullcontext()
