"""How a file credits, cites and retires its terms. New content is written the same way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, Value, text_or_iri
from kg.model.prefixes import Prefixes
from kg.model.profile import IRI_PATTERN, Dialect, Iri, Profile

T = TypeVar("T")
Spelling = Literal["iri", "text", "uri"]  # of a value that names something. `uri` is a text of type xsd:anyURI.
OptionalIri = Annotated[str, Field(pattern=f"^$|{IRI_PATTERN}")]

_RECENT = 50  # terms
_CITING = (v.XREF, v.OBO + "IAO_0000119", v.DCTERMS + "source", v.DC + "source", v.OIO + "source")
_COMMENTING = (v.COMMENT, v.SKOS + "note", v.SKOS + "scopeNote")
_MARK_OF_RETIREMENT = re.compile(r"[(\[]?(?:obsolete|deprecated)[)\]]?[.:_-]? ?", re.IGNORECASE)
_TRACKER_LINK = re.compile(r"https?://\S+/(?:issues|pull)/\d+")


class Conventions(BaseModel):
    """The properties for each job, with the spelling of their values. An empty property is not written."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    contributor: OptionalIri = v.DCTERMS + "contributor"
    contributor_as: Spelling = "text"
    date: OptionalIri = v.DCTERMS + "date"
    date_as: Literal["dateTime", "date", "text", "day"] = "dateTime"  # OWL 2 has no xsd:date
    credits_axioms: bool = True  # a synonym or an edge says who added it, and not only a new concept
    reference: Iri = v.DCTERMS + "source"  # on a definition or a synonym
    url_as: Spelling = "text"  # of a reference that is a URL
    source: OptionalIri = v.DCTERMS + "source"  # on any other axiom
    states_id: bool = False  # a term repeats its CURIE as oboInOwl:id
    states_namespace: bool = True
    comment: Iri = v.COMMENT
    tracker: Iri = v.SEE_ALSO
    tracker_as: Spelling = "iri"
    replaced_by: Iri = v.DCTERMS + "isReplacedBy"
    replaced_by_as: Spelling = "iri"
    consider: Iri = v.SEE_ALSO
    consider_as: Spelling = "iri"
    reason: OptionalIri = ""  # for one of OBO's standard reasons. Any other goes into the comment.
    retired_label: str = ""  # what is put before it
    retired_definition: str = ""


def spelt(iri: str, spelling: Spelling, prefixes: Prefixes | None = None) -> Value:
    """With prefixes, a text is a CURIE."""
    if spelling == "iri":
        return iri
    return (
        Text(iri, datatype=v.XSD + "anyURI") if spelling == "uri" else Text(prefixes.shorten(iri) if prefixes else iri)
    )


def detect_conventions(axioms: Sequence[Axiom], concepts: Set[str], profile: Profile, *, in_obo: bool) -> Conventions:
    """The majority of the recent terms decides, else that of all. A job that the file never does gets the usual way."""
    use, usual = _Usage(axioms, concepts, profile), _usual(profile, in_obo)
    found: dict[str, object] = {}
    tracking = use.of(v.TRACKER) or [one for one in use.of(v.SEE_ALSO) if _TRACKER_LINK.match(text_or_iri(one.value))]
    jobs = {
        "contributor": use.of(*v.CREDITING),
        "tracker": tracking,
        "replaced_by": use.of(*v.REPLACING, *profile.having("replacement")),
        "consider": use.of(v.CONSIDER),
    }
    for job, uses in jobs.items():
        if uses:
            found[job] = predicate = _commonest(one.predicate for one in uses)
            found[f"{job}_as"] = _commonest(_spelling(one.value) for one in uses if one.predicate == predicate)
    if dates := [one for one in use.of(*v.DATING) if isinstance(one.value, Text)]:
        found["date"] = predicate = _commonest(one.predicate for one in dates)
        found["date_as"] = _commonest(_date_spelling(one.value) for one in dates if one.predicate == predicate)
    if dates or jobs["contributor"]:
        credited = sum(use.notes[on, key] for on in ("text", "other") for key in (*v.CREDITING, *v.DATING))
        found["credits_axioms"] = 20 * credited > len(concepts)
    elif profile.dialect is Dialect.SKOS:  # its change notes say as much
        found |= {"contributor": "", "date": ""}
    for job, on in (("reference", "text"), ("source", "other")):
        if citing := [key for key in _CITING if use.notes[on, key]]:
            found[job] = max(citing, key=lambda key: use.notes[on, key])
    cited = (value for axiom in axioms for key, value in axiom.annotations if key == found.get("reference"))
    if urls := [value for value in cited if text_or_iri(value).startswith(("http://", "https://"))]:
        found["url_as"] = _commonest(map(_spelling, urls))
    if "reference" in found:
        found.setdefault("source", found["reference"])
    if remarks := [one for one in use.of(*_COMMENTING) if one.predicate not in profile.definitions and not in_obo]:
        found["comment"] = _commonest(one.predicate for one in remarks)
    if not in_obo and use.recent:  # OBO's own syntax gives every term both
        found |= {"states_id": use.is_usual(v.OBO_ID), "states_namespace": use.is_usual(v.OBO_NAMESPACE)}
    if any(isinstance(one.value, str) for one in use.of(v.OBSOLESCENCE_REASON)):
        found["reason"] = v.OBSOLESCENCE_REASON
    for job, predicate in (("retired_label", profile.label), ("retired_definition", profile.definition)):
        if marks := [_MARK_OF_RETIREMENT.match(text_or_iri(one.value)) for one in use.retired[predicate]]:
            is_marked = 2 * sum(map(bool, marks)) >= len(marks)
            found[job] = _commonest(mark[0] for mark in marks if mark) if is_marked else ""
    return usual.model_copy(update=found)


def _usual(profile: Profile, in_obo: bool) -> Conventions:
    if profile.dialect is not Dialect.OBO:
        # Many OWL files keep their definitions in rdfs:comment.
        is_taken = profile.dialect is Dialect.SKOS or profile.definition == v.COMMENT
        return Conventions(comment=v.SKOS + "note" if is_taken else v.COMMENT)
    return Conventions(
        contributor=v.CREATED_BY,
        date=v.CREATION_DATE,
        date_as="text",
        reference=v.XREF,
        source=v.OIO + "source",
        states_id=in_obo,
        tracker=v.TRACKER,
        tracker_as="uri",
        replaced_by=v.REPLACED_BY,
        consider=v.CONSIDER,
        retired_label="obsolete ",
        retired_definition="OBSOLETE. ",
    )


class _Usage:
    def __init__(self, axioms: Sequence[Axiom], concepts: Set[str], profile: Profile) -> None:
        wanted = {*v.CREDITING, *v.DATING, *v.REPLACING, *_COMMENTING, v.TRACKER, v.SEE_ALSO, v.CONSIDER, v.DEPRECATED}
        wanted |= {v.OBSOLESCENCE_REASON, v.OBO_ID, v.OBO_NAMESPACE, profile.label, profile.definition}
        wanted |= {*profile.retired_by, *profile.other_properties}
        texts = {profile.definition, profile.synonym, *v.OBO_SYNONYMS.values()}
        self._uses: dict[str, list[Axiom]] = defaultdict(list)
        for axiom in axioms:
            if axiom.predicate in wanted and axiom.subject in concepts:
                self._uses[axiom.predicate].append(axiom)
        self.notes = Counter(
            ("text" if axiom.predicate in texts else "other", key) for axiom in axioms for key, _ in axiom.annotations
        )
        dates = {str(one.subject): text_or_iri(one.value) for key in v.DATING for one in self._uses[key]}
        dated = sorted((iri for iri, date in dates.items() if date[:4].isdigit()), key=lambda iri: (dates[iri], iri))
        self.recent = set(dated[-_RECENT:]) or concepts
        retired = {
            one.subject
            for key in {v.DEPRECATED, *profile.retired_by}
            for one in self._uses[key]
            if profile.retires(one)
        }
        self.retired = {
            key: [one for one in self._uses[key] if one.subject in retired]
            for key in (profile.label, profile.definition)
        }

    def of(self, *predicates: str) -> list[Axiom]:
        uses = [axiom for predicate in predicates for axiom in self._uses[predicate]]
        return [axiom for axiom in uses if axiom.subject in self.recent] or uses

    def is_usual(self, predicate: str) -> bool:
        return 2 * len(self.recent & {axiom.subject for axiom in self._uses[predicate]}) >= len(self.recent)


def _commonest(values: Iterable[T]) -> T:
    return Counter(values).most_common(1)[0][0]


def _spelling(value: Value) -> Spelling:
    return "iri" if not isinstance(value, Text) else "uri" if value.datatype == v.XSD + "anyURI" else "text"


def _date_spelling(value: Value) -> str:
    kind = v.local_name(getattr(value, "datatype", ""))
    return kind if kind in ("dateTime", "date") else "text" if "T" in text_or_iri(value) else "day"
