"""The job of each property, from the vocabularies that are known, from what it lies under, and from its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, Value, instances, text_or_iri
from kg.model.names import normalise, words_of_identifier
from kg.model.profile import ANY_VALUE
from kg.model.well_known import ROLES, STATUSES, PropertyRole

_TERM = "(label|name|term|title)s?"
_NAMED: list[tuple[PropertyRole, str]] = [
    *((scope, f"{scope} synonyms?") for scope in ("broad", "narrow", "related")),
    ("hidden", f"hidden {_TERM}|misspelling"),
    (
        "exact",
        r"(\w+ )?(syn|synonyms?|synonyme|sinonimos?|abbreviations?|acronyms?|alias)|(also )?known as",
    ),
    ("exact", rf"(alt|alternat(iv)?e|variant|other|common|short|non preferred) {_TERM}"),
    ("label", rf"(pref|preferred|authoritative|display|official) {_TERM}"),
    (
        "definition",
        r"((natural language|textual|plain text|text|formal text|\w{2,4}) )?(definition|elucidation)( text)?|def",
    ),
    ("definition", "definicion|definicao|definizione|definitie|maaritelma"),
    ("replacement", "(term )?(replaced|superseded) by"),
]
_GONE = "(deprecated|obsolete|obsoleted|retired|archaic|superseded|withdrawn|inactive)"
_RETIRED = re.compile(f"{_GONE}( (class|concept|term|subject|authority|entity|thing|descriptor)(e?s)?)?")
_PART_OF = re.compile(r"(a |continuant )?part of|(ist )?teil von|(est une |fait )?partie de|(es )?parte de|(on )?osa")
_SOME_PART_OF = re.compile(r"(\w+ ){1,4}part of")


def means_retired(name: str) -> bool:
    return bool(_RETIRED.fullmatch(normalise(words_of_identifier(name))))


class PropertyUse:
    """What a file and its imports declare, and how the file uses that on its concepts."""

    def __init__(self, declarations: Sequence[Axiom], about_concepts: Sequence[Axiom]) -> None:
        self.counts = Counter(axiom.predicate for axiom in about_concepts)
        self._declarations, self._uses = declarations, about_concepts
        self._parents: dict[Value, list[str]] = defaultdict(list)
        self._labels: dict[Value, list[str]] = defaultdict(list)
        for subject, predicate, value, _ in declarations:
            if predicate in (v.SUBPROPERTY_OF, v.OWL + "equivalentProperty") and isinstance(value, str):
                self._parents[subject].append(value)
            elif predicate in (v.LABEL, v.PREF_LABEL) and isinstance(value, Text):
                self._labels[subject].append(value.value)

    def coverage(self, predicates: Iterable[str]) -> Counter[str]:
        """On how many concepts each is used."""
        wanted = set(predicates)
        return Counter(predicate for _, predicate in {one[:2] for one in self._uses if one.predicate in wanted})

    def names(self, iri: str) -> list[str]:
        spelt = (words_of_identifier(name) for name in (v.local_name(iri), *self._labels.get(iri, ())))
        return [re.sub("^(has|is) ", "", normalise(name)) for name in spelt]

    def roles(self) -> dict[str, PropertyRole]:
        """Of those in use, the commonest first."""
        return {iri: role for iri, _ in self.counts.most_common() if (role := self.role(iri))}

    def role(self, iri: str) -> PropertyRole | None:
        """Its own name says more than its parent does: synonyms and definitions lie under rdfs:label too."""
        if iri in ROLES or iri.startswith((*v.BUILT_IN, v.SKOS, v.ISOTHES, v.DC, v.DCTERMS)):
            return ROLES.get(iri)
        names = self.names(iri)
        named = next((role for role, pattern in _NAMED if any(re.fullmatch(pattern, name) for name in names)), None)
        inherited = next((ROLES[above] for above in self.above(iri) if above in ROLES), None)
        # Such as a formula, an editor's draft or a source, kept under the property for definitions.
        if inherited == "definition" and any(re.search("logic|formal|axiom|source|citation", name) for name in names):
            return named
        return named or inherited

    def above(self, iri: str) -> list[str]:
        """The nearest first."""
        found = [iri]
        for below in found:
            found += [parent for parent in self._parents.get(below, ()) if parent not in found]
        return found[1:]

    def retirement(self) -> dict[str, list[str]]:
        """For each property, the values that retire a concept. The commonest come first."""
        kinds = {iri: kind for iri in self.counts if (kind := self._kind_of_mark(iri))}
        values = Counter((p, text_or_iri(value)) for _, p, value, _ in self._uses if p in kinds)
        found: dict[str, list[str]] = {}
        for (predicate, value), _ in values.most_common():
            if kinds[predicate] == "successor":
                found[predicate] = [ANY_VALUE]
            elif value.lower() in ("true", "1") if kinds[predicate] == "flag" else self._means_retired(value):
                found.setdefault(predicate, []).append(value)
        return found

    def _means_retired(self, value: str) -> bool:
        return means_retired(self.names(value)[0])

    def _kind_of_mark(self, iri: str) -> str | None:
        names = self.names(iri)
        if iri in (v.TYPE, v.SUBCLASS_OF, *STATUSES) or any(re.search("status$", name) for name in names):
            return "status"
        if any(re.fullmatch(_GONE, name) for name in names):
            return "flag"
        return "successor" if "superseded by" in names else None

    def part_of(self, *, in_thesaurus: bool) -> str | None:
        """The one that is used most. Of those that are not used, the one with the plainest name."""
        if in_thesaurus:
            use = Counter(one.predicate for one in self._uses if isinstance(one.value, str))
        else:
            use = Counter(one.value.property for one in self._declarations if isinstance(one.value, Some))
        declared = (
            ()
            if in_thesaurus
            else instances(self._declarations, v.OBJECT_PROPERTY, v.OWL + "TransitiveProperty", v.RDF + "Property")
        )
        ranked = [(use[iri], rank, iri) for iri in sorted({*use, *declared}) if (rank := self._rank_as_part_of(iri))]
        # "Regional part of" is the file's part-of only where it has no plain one, and uses it or has no other.
        ranked = [one for one in ranked if one[0] or one[1] > 1 or len(ranked) == 1]
        return max(ranked, key=lambda one: (one[1] > 1, *one[:2]), default=(0, 0, None))[2]

    def _rank_as_part_of(self, iri: str) -> int:
        if iri == v.BFO_PART_OF or v.local_name(iri) == v.local_name(v.BROADER_PARTITIVE):
            return 3
        if iri == v.OBO + "BFO_0000176" or any(_PART_OF.fullmatch(name) for name in self.names(iri)):
            return 2
        is_narrower = not iri.startswith(v.OBO) and any(_SOME_PART_OF.fullmatch(name) for name in self.names(iri))
        return int(is_narrower)
