"""The ways in which a user names stored documents."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kg.errors import Hint, InputError, NotFoundError

SHORT_ID = 12  # characters of a digest
_PLACE_IN_A_FILE = re.compile(r", (?:row|line|article) \d+$")


class DocumentResolver:
    """Finds the documents that a user means by a name, citation, ID or path."""

    def __init__(self, documents: Iterable[Sequence[str]], files: Mapping[bytes, set[str]]) -> None:
        """Each document is its digest, name and citation. `files` gives the digests for a path."""
        self._named, self._cited, self._identified, self._below = (defaultdict[object, set[str]](set) for _ in range(4))
        for digest, name, citation in documents:
            for key in (name, _PLACE_IN_A_FILE.sub("", name)):
                self._named[key].add(digest)
            self._cited[citation.lower() or None].add(digest)
            self._identified[digest[:SHORT_ID]].add(digest)
        self._files = defaultdict[str, list[set[str]]](list)
        for stored, digests in files.items():
            self._files[(path := Path(os.fsdecode(stored))).name].append(digests)
            for place in (path, *path.parents):
                self._below[place] |= digests

    def digests(self, name: str, *, may_be_path: bool) -> set[str]:
        """For a document's name, citation or ID, or else for a path or a file's name."""
        found = self._named[name] | self._cited[name.lower()]
        found |= {digest for digest in self._identified[name[:SHORT_ID]] if digest.startswith(name)}
        if (
            not found
            and may_be_path
            and name.strip()
            and (below := self._below[Path(name.replace("\0", "")).resolve()])
        ):
            return below
        if not (found := found or set().union(*self._files[name])):
            raise NotFoundError(f"There is no document “{name}”.", hint=Hint.LIST_DOCUMENTS)
        files = {frozenset(digests & found) for digests in self._files[_PLACE_IN_A_FILE.sub("", name)]}
        if len(rivals := [one for one in files if one and not any(one < other for other in files)]) > 1:
            some = ", ".join(sorted(min(one)[:SHORT_ID] for one in rivals)[:5])
            raise InputError(
                f"{len(rivals)} files are called “{name}”. Give {'a path, or ' * may_be_path}an ID such as {some}."
            )
        return found
