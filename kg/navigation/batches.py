"""One lookup for many names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Concatenate, Generic, ParamSpec, TypeVar

from kg.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Result(Generic[T]):
    """The value or the error for one name of a batch."""

    name: str
    value: T | None
    error: InputError | None


def batch(
    lookup: Callable[Concatenate[str, P], T], names: Iterable[str], /, *arguments: P.args, **options: P.kwargs
) -> list[Result[T]]:
    """In the order of the names. One that is unknown or ambiguous does not fail the others."""

    def attempt(name: str) -> Result[T]:
        try:
            return Result(name, lookup(name, *arguments, **options), None)
        except InputError as error:
            return Result(name, None, error)

    if isinstance(names, str):
        raise InputError(f"A batch takes a list of names, and “{names}” is one name.")
    return list(map(attempt, names))
