"""Pretrained models, from the Hugging Face hub or a folder."""

from collections.abc import Callable
from typing import TypeVar

from kg.errors import OntograftError
from kg.progress import Progress

T = TypeVar("T")


def pretrained(load: Callable[[bool], T], what: str, remedy: str, progress: Progress) -> T:
    """`load` is told whether to keep to local files. It is tried so first: a model that is here needs no network."""
    import transformers  # slow to load

    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        try:
            return load(True)
        except OSError:
            progress.warn(f"Downloading the {what}, once.")
            return load(False)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise OntograftError(
            f"The {what} cannot be loaded. Connect to the network once, {remedy}. ({reason})"
        ) from error
