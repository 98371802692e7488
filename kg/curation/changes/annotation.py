"""The operation that gives a concept a comment, a subset or a link to an issue tracker."""

import re
from dataclasses import dataclass
from typing import Self

from kg.curation.changes.input_validation import EditFields, checked_text
from kg.curation.changes.operation import Operation
from kg.curation.changes.patch import Patch
from kg.errors import InputError, RefusedError
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text
from kg.model.profile import Dialect
from kg.model.writing import write_text

_SUBSET = v.OIO + "SubsetProperty"


@dataclass(frozen=True)
class Annotate(Operation):
    """An annotation of the kind `relation`, in place of `old` if there is one. No text removes that."""

    action, text_relations, needs_live_subject = "annotate", ("comment", "subset", "tracker"), True

    subject: str
    relation: str
    text: str
    language: str = ""
    old: str = ""

    @classmethod
    def parse(cls, fields: EditFields) -> Self:
        if (kind := fields.relation.strip().lower()) not in cls.text_relations:
            raise InputError(f"“{kind}” is no kind of annotation. Choose from: {', '.join(cls.text_relations)}.")
        text = checked_text(fields.text, f"A {kind}") if fields.text.strip() or not fields.old else ""
        if kind == "tracker" and text and not re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', text):
            raise InputError("A tracker link is an http or https URL.")
        language = fields.new_language if kind == "comment" else ""
        return cls(fields.concept(fields.subject), kind, text, language, fields.old.strip())

    def sentence(self, concepts: Concepts, *, done: bool) -> str:
        name, text = concepts.quoted(self.subject), " ".join((self.text or self.old).split())
        if not self.text:
            return f"Remove{'d' * done} the {self.relation} “{text}” of {name}"
        return f"{'Gave' if done else 'Give'} {name} the {self.relation} “{text}”"

    def plan(self, patch: Patch) -> None:
        for axiom in [self._axiom(self.old, patch)] if self.old else ():
            if self.text and not patch.axioms.like(axiom) and not patch.axioms.like(self._axiom(self.text, patch)):
                raise RefusedError(f"The {self.relation} is no longer “{self.old}”.")
            patch.remove(*patch.axioms.like(axiom))
        for axiom in [self._axiom(self.text, patch)] if self.text else ():
            others = [one for one in patch.axioms.own(self.subject) if one[:2] == axiom[:2] and one[2] != axiom[2]]
            is_single = (patch.profile.dialect, self.relation) == (Dialect.OBO, "comment")
            if is_single and not all(map(patch.removes, others)):
                name = patch.concepts.quoted(self.subject)
                raise RefusedError(f"{name} has a comment, and an OBO ontology allows one for each term.")
            patch.add(axiom)

    def _axiom(self, text: str, patch: Patch) -> Axiom:
        dialect = patch.profile.dialect
        if self.relation == "comment":
            # Many OWL files keep their definitions in rdfs:comment.
            predicate = (
                v.SKOS + "note" if dialect is Dialect.SKOS or patch.profile.definition == v.COMMENT else v.COMMENT
            )
            return Axiom(self.subject, predicate, write_text(text, self.language, patch.profile))
        if self.relation == "tracker" and dialect is Dialect.OBO:
            return Axiom(self.subject, v.OBO + "IAO_0000233", Text(text, datatype=v.XSD + "anyURI"))
        if self.relation == "tracker":
            return Axiom(self.subject, v.RDFS + "seeAlso", text)
        declared = (*patch.axioms.own(_SUBSET), *patch.axioms.imported(_SUBSET))
        subsets = {v.local_name(str(one.subject)): one.subject for one in declared if one.value == _SUBSET}
        if (subset := subsets.get(v.local_name(text))) is None:
            raise RefusedError(
                f"There is no subset “{text}”. The ontology has: {', '.join(sorted(subsets)) or 'none'}."
            )
        return Axiom(self.subject, v.OIO + "inSubset", subset)
