"""Which numbers each editor may give to new concepts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class IdRange:
    """The numbers that one editor may give out."""

    owner: str
    first: int
    last: int  # below the first, if the bounds cannot be read


@dataclass(frozen=True)
class IdPolicy:
    """A project's file of ID ranges, as it was read."""

    file: str
    pattern: dict[str, str | int]  # the fields of Profile that the file sets
    ranges: list[IdRange]
    fault: str = ""  # why the file cannot be used
