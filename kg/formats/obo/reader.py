"""An OBO file as OWL axioms. A line that cannot be read is reported and passed over, as real releases have some."""

from kg.errors import ContentError
from kg.formats.obo import syntax
from kg.formats.obo.syntax import Clause, Stanza, unescape
from kg.formats.obo.translation import OboToOwl
from kg.formats.owl.functional import FunctionalDocument
from kg.formats.owl.reader import ConstructReader
from kg.formats.parsed import Parsed
from kg.formats.repairs import at_most
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, instances
from kg.model.declarations import ENTITY_TYPES, missing_declarations

_MOST_LINES_NAMED = 100
_PARENTS_OF_A_CUT_FILE = 20  # this many undefined ones, and no line break at the end


def read(content: bytes) -> Parsed:
    lines = syntax.lines_of(content)
    stanzas, unreadable = syntax.parse(lines)
    has_header = any(clause.tag in ("format-version", "ontology") for clause in stanzas[0].clauses)
    if not has_header and not any(stanza.id for stanza in stanzas):
        raise ContentError("not an OBO ontology: it has no header and no stanza.", min(unreadable, default=None))
    try:
        translation = OboToOwl(stanzas)
    except ValueError as error:
        raise ContentError(f"the ontology's name, or the xref of a Typedef, makes no IRI: {error}.") from error
    axioms = list(dict.fromkeys(translation.axioms()))
    unreadable |= translation.unreadable
    undefined = _undefined_parents(stanzas)
    ends_in_a_line = not content.endswith((b"\n", b"\r"))
    if ends_in_a_line and (len(lines) in unreadable or len(undefined) >= _PARENTS_OF_A_CUT_FILE):
        raise ContentError("the file seems cut off here. If it is whole, end it with a line break.", len(lines))

    embedded, gaps = [], []
    for clause in stanzas[0].clauses:
        if clause.tag == "owl-axioms":
            try:
                embedded += _embedded_axioms(clause, translation.ids.ontology)
            except ContentError as error:
                unreadable[clause.line] = error.problem.rstrip(".")
                gaps.append(f"The owl-axioms in line {clause.line} cannot be read, so they are not checked.")
    declared = instances([*axioms, *embedded], *ENTITY_TYPES)
    implied = [a for a in embedded if a.predicate == v.TYPE and a.value in ENTITY_TYPES and not a.annotations]
    implied += missing_declarations(axioms, declared, obo=True)
    if embedded:
        only_implied = set(implied)
        axioms = list(dict.fromkeys([*axioms, *(axiom for axiom in embedded if axiom not in only_implied)]))

    warnings = [
        f"line {line} cannot be read, as {why}. It is kept for export." for line, why in sorted(unreadable.items())
    ]
    warnings = at_most(warnings, "lines cannot be read.", _MOST_LINES_NAMED)
    if undefined:
        doubt = " The file ends in mid-line, so it may be cut off." if ends_in_a_line else ""
        warnings.append(f"some parents have no stanza ({len(undefined):,}), such as {undefined[0]}.{doubt}")
    return Parsed(axioms, translation.ids.declared, warnings, implied=implied, gaps=gaps, complete=not unreadable)


def _embedded_axioms(clause: Clause, ontology: str) -> list[Axiom]:
    """What the OWL API could not put into stanzas, in functional syntax."""
    reader = ConstructReader(ontology)
    axioms = [axiom for entry in FunctionalDocument(unescape(clause.value)).entries() for axiom in reader.axioms(entry)]
    return list(dict.fromkeys([*axioms, *(Axiom(iri, v.TYPE, kind) for iri, kind in reader.used)]))


def _undefined_parents(stanzas: list[Stanza]) -> list[str]:
    """Parents in the file's own ID spaces that have no stanza."""
    defined = {stanza.id for stanza in stanzas}
    spaces = {identifier.partition(":")[0] for identifier in defined}
    parents = {value for stanza in stanzas if stanza.kind == "Term" for value in stanza.values("is_a")}
    return sorted(parent for parent in parents - defined if parent.partition(":")[0] in spaces)
