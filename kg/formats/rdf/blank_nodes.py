"""Blank node labels that stay the same from one export to the next."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from hashlib import blake2b

from kg.formats.rdf.triples import is_blank, to_triples
from kg.model.axioms import Axiom
from kg.model.data import Term, Triple

_LABEL = re.compile(r"genid[0-9a-f]{12}(?:_\d+)?")


class BlankNodeLabels:
    """Labels each blank node by a hash of what it states and of the statement that it belongs to.

    So a change elsewhere in the ontology renames none. RDFC-1.0 numbers the nodes, and would rename them all.
    """

    def __init__(self, triples: Sequence[Triple], file_text: str = "") -> None:
        """No label that `file_text` holds is given out."""
        self._triples = triples
        self._file_text = file_text
        self._labels: dict[str, str] = {}
        self._digests: dict[Term, str] = {}
        self._owners: dict[Term, str] = {}
        self._twins: Counter[str] = Counter()

    def __call__(self, node: str) -> str:
        """Computed on request, since most syntaxes write few nodes by label."""
        if node not in self._labels:
            stem = label = "genid" + _hash(self._owner(node) + self._digest(node))
            while self._twins[label] or label in self._taken:
                self._twins[stem] += 1
                label = f"{stem}_{self._twins[stem]}"
            self._twins[label] += 1
            self._labels[node] = "_:" + label
        return self._labels[node]

    @cached_property
    def _taken(self) -> set[str]:
        return set(_LABEL.findall(self._file_text))

    @cached_property
    def _statements(self) -> dict[Term, list[tuple[str, Term]]]:
        statements: dict[Term, list[tuple[str, Term]]] = {}
        for subject, predicate, value in self._triples:
            if subject[0] == "_":
                statements.setdefault(subject, []).append((predicate, value))
        return statements

    @cached_property
    def _parents(self) -> dict[Term, tuple[str, str]]:
        """The subject and predicate of the first statement that uses each node. A named subject goes first."""
        uses = [triple for triple in self._triples if is_blank(triple[2])]
        uses.sort(key=lambda triple: is_blank(triple[0]))
        return {value: (subject, predicate) for subject, predicate, value in reversed(uses)}

    def _owner(self, node: str) -> str:
        """The nearest named subject above the node, with its predicate, or else the digest of the topmost node."""
        path: dict[Term, None] = {}
        while node not in self._owners:
            subject, predicate = self._parents.get(node, (node, ""))
            if not is_blank(subject):
                self._owners[node] = f"{subject} {predicate} "
            elif node in path:
                self._owners[node] = self._digest(node)
            else:
                path[node], node = None, subject
        self._owners.update(dict.fromkeys(path, self._owners[node]))
        return self._owners[node]

    def _digest(self, root: str) -> str:
        """Of all that the node leads to. It does not recurse, as a list may have any length."""
        digests, statements = self._digests, self._statements
        stack: list[tuple[Term, bool]] = [(root, False)]
        while stack:
            node, is_expanded = stack.pop()
            if is_expanded:
                parts = [f"{p} {digests.get(value) or _spelt(value)}" for p, value in statements.get(node, ())]
                digests[node] = _hash("\n".join(sorted(parts)))
            elif node not in digests:
                digests[node] = "cycle"  # what a node below it finds, if it leads back here
                stack.append((node, True))
                stack += [(value, False) for _, value in statements.get(node, ()) if is_blank(value)]
        return digests[root]


def relabelled(triples: Iterable[Triple], label: Callable[[str], str]) -> list[Triple]:
    return [(label(s) if s[0] == "_" else s, p, label(str(o)) if is_blank(o) else o) for s, p, o in triples]


def added_triples(axioms: Iterable[Axiom], file_text: str) -> list[Triple]:
    """The triples of new axioms, under labels that the file does not have."""
    triples = to_triples(axioms)
    return relabelled(triples, BlankNodeLabels(triples, file_text))


def _spelt(term: Term) -> str:
    return term if isinstance(term, str) else f'"{term.value}"@{term.language}^^{term.datatype}'


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()
