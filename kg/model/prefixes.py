"""CURIEs: an ontology's own prefixes, the standard ones, and OBO's rule."""

import re
from collections.abc import Mapping

from kg.model.vocabulary import OBO, STANDARD_PREFIXES

_OBO_LOCAL = re.compile(r"([A-Za-z][A-Za-z0-9_]*)_([^_/#]+)")


class Prefixes:
    """Expands CURIEs, and shortens IRIs."""

    def __init__(self, declared: Mapping[str, str]) -> None:
        self._namespaces = {**STANDARD_PREFIXES, **declared}

    def namespace(self, prefix: str) -> str | None:
        return self._namespaces.get(prefix)

    def expand(self, curie: str) -> str:
        """The IRI of a CURIE. An undeclared prefix is read as an OBO ID space."""
        prefix, colon, local = curie.partition(":")
        if not colon or local.startswith("//") or prefix in ("urn", "mailto"):
            return curie
        return self._namespaces.get(prefix, f"{OBO}{prefix}_") + local

    def shorten(self, iri: str) -> str:
        """The CURIE that expands to this IRI, or the IRI itself."""
        if iri.startswith(OBO) and (match := _OBO_LOCAL.fullmatch(iri, len(OBO))):
            curie = ":".join(match.groups())
            if self.expand(curie) == iri:
                return curie
        options = [
            f"{prefix}:{iri[len(namespace) :]}"
            for prefix, namespace in self._namespaces.items()
            if iri.startswith(namespace) and iri != namespace and not iri.startswith("//", len(namespace))
        ]
        return min(options, key=len, default=iri)
