"""The ontology's mappings to others, as SSSOM."""

import json
import re
from collections import defaultdict
from pathlib import Path

from kg.exporting.sheets import write_sheet
from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Text, Value
from kg.model.change import Change, Kind
from kg.model.proposal import Status
from kg.model.xrefs import refers_to
from kg.reasoning.state import State

_LICENCES = (v.DCTERMS + "license", "http://creativecommons.org/ns#license")
_HEADER = ["subject_id", "subject_label", "predicate_id", "object_id", "object_label", "mapping_justification"]
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(?!//)(\S+)")


def write(state: State, _: Path) -> Written:
    """SKOS matches, xrefs, and equivalences to classes of other ontologies."""
    folder, concepts = state.folder, state.concepts
    closure, delta = folder.journal.current()
    axioms, ontology = delta.apply(closure.source.parsed.axioms), folder.outline.iri
    own = set(concepts.own_iris())
    curies, rows, skipped = _Curies(concepts), set(), 0
    accepted: dict[str | None, list[Change]] = defaultdict(list)
    for claim in folder.proposals.claims(Status.ACCEPTED, Kind.MAPPING).values():
        accepted[claim.subject].append(claim)
    linking = {v.EXACT_MATCH, *v.LOOSE_MATCHES, v.XREF, concepts.profile.mapping}
    for subject, predicate, value, _notes in axioms:
        equivalent = predicate == v.EQUIVALENT_CLASS and isinstance(value, str) and value not in own
        if isinstance(subject, str) and subject in own and (predicate in linking or equivalent):
            # An xref says neither how close the match is nor what its prefix stands for. The accepted proposal does.
            same = (c for c in accepted[subject] if refers_to(_text(value), c.edge.object, concepts.prefixes))
            curated = next(same, None) if predicate in (concepts.profile.mapping, v.XREF, v.EXACT_MATCH) else None
            if target := curies.of_value(curated.edge.object if curated else value):
                link = curies.of_iri(curated.relation if curated else predicate)
                label, how = (
                    (curated.object_label or "", "ManualMappingCuration") if curated else ("", "UnspecifiedMatching")
                )
                rows.add((curies.of_iri(subject), concepts.label(subject), link, target, label, f"semapv:{how}"))
            else:
                skipped += 1
    licences = (a.value for a in axioms if a.subject == ontology and a.predicate in _LICENCES)
    licence = next((i for i in licences if isinstance(i, str)), "https://w3id.org/sssom/license/unspecified")
    lines = ["curie_map:", *(f"  {json.dumps(p)}: {json.dumps(iri)}" for p, iri in sorted(curies.used.items()))]
    lines += [f"license: {json.dumps(licence)}"]
    lines += [
        f"mapping_set_id: {json.dumps((ontology or concepts.profile.id_prefix).rstrip('/#') + '/mappings.sssom.tsv')}"
    ]
    table = [_HEADER, *map(list, sorted(rows))]
    written = write_sheet(table, Path(".sssom.tsv"), default="\t", for_program="An SSSOM tool")
    written.data = "".join(f"#{line}\n" for line in lines).encode() + written.data
    if skipped:
        written.warnings.append(f"Xrefs that are neither a CURIE nor an IRI are left out ({skipped:,}).")
    return written


def _text(value: Value) -> str:
    return value.value if isinstance(value, Text) else value if isinstance(value, str) else ""


class _Curies:
    """SSSOM has only CURIEs, and each prefix must be in the file's map."""

    def __init__(self, concepts: Concepts) -> None:
        self.used = {"semapv": "https://w3id.org/semapv/vocab/"}
        self._prefixes = concepts.prefixes
        self._by_namespace: dict[str, str] = {}

    def of_value(self, value: Value) -> str | None:
        text = _text(value)
        if isinstance(value, str) or re.fullmatch(r"https?://\S+", text):
            return self.of_iri(text)
        if not (match := _CURIE.fullmatch(text)):
            return None
        # An xref's prefix is seldom declared. The Bioregistry resolves those in common use.
        namespace = self._prefixes.namespace(match[1]) or f"https://bioregistry.io/{match[1]}:"
        self.used.setdefault(match[1], namespace)
        return text

    def of_iri(self, iri: str) -> str:
        match = _CURIE.fullmatch(self._prefixes.shorten(iri))
        named = match and match[0] != iri
        local = match[2] if match and named else re.split(r"[/#:=](?=.)", iri)[-1]
        namespace = iri.removesuffix(local)
        if namespace not in self._by_namespace:
            stem = (
                match[1] if match and named else "_".join(re.findall(r"[A-Za-z][A-Za-z0-9]*", namespace)[-1:]) or "ns"
            )
            options = (f"{stem}{number or ''}" for number in range(len(self.used) + 1))
            prefix = next(
                p for p in options if self.used.get(p, namespace) in (namespace, f"https://bioregistry.io/{p}:")
            )
            self._by_namespace[namespace], self.used[prefix] = prefix, namespace
        return f"{self._by_namespace[namespace]}:{local}"
