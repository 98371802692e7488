"""The axioms that triples state, and the triples that remain when some axioms go."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kg.errors import ContentError
from kg.formats.limits import MAX_NESTING, TOO_DEEP
from kg.formats.rdf.triples import NODE_AXIOMS, REIFICATION, is_blank
from kg.model import vocabulary as v
from kg.model.axioms import Annotated, Axiom, Blank, Items, Statements, Value, expression
from kg.model.data import Term, Triple

# OWL 1 puts these on the named class that they define.
_BOOLEAN = {v.OWL + name for name in ("intersectionOf", "unionOf", "complementOf", "oneOf")}
_FACETS = "length minLength maxLength pattern minInclusive minExclusive maxInclusive maxExclusive"
_DEFINING = {
    *_BOOLEAN,
    *(v.OWL + name for name in "onProperty onProperties someValuesFrom allValuesFrom hasValue hasSelf".split()),
    *(v.OWL + name for name in "cardinality minCardinality maxCardinality onClass onDataRange".split()),
    *(v.OWL + name for name in "qualifiedCardinality minQualifiedCardinality maxQualifiedCardinality".split()),
    *(v.OWL + name for name in "inverseOf onDatatype withRestrictions datatypeComplementOf".split()),
    *(v.OWL + name for name in "members distinctMembers sourceIndividual assertionProperty".split()),
    *(v.OWL + name for name in "targetIndividual targetValue".split()),
    *(v.XSD + name for name in f"{_FACETS} totalDigits fractionDigits".split()),
    *(v.SWRL + name for name in "body head classPredicate propertyPredicate dataRange builtin".split()),
    *(v.SWRL + name for name in "arguments argument1 argument2".split()),
    v.RDF + "langRange",
}
_EXPRESSION_TYPES = {
    *(v.CLASS, v.RDFS + "Class", v.RESTRICTION, v.DATATYPE, v.OWL + "DataRange", v.OBJECT_PROPERTY),
    *(v.SWRL + name + "Atom" for name in "Class DataRange IndividualProperty DatavaluedProperty Builtin".split()),
    *(v.SWRL + name + "Atom" for name in ("SameIndividual", "DifferentIndividuals")),
}
_EXPANSION = 20  # Expressions that share their parts may be this many times the size of the graph.


class Graph:
    """Triples read as axioms, with blank nodes folded into expressions and annotations."""

    def __init__(self, triples: Sequence[Triple]) -> None:
        self._triples = triples
        self._about: dict[Term, list[tuple[str, Term]]] = defaultdict(list)
        for subject, predicate, value in triples:
            if subject[0] == "_":
                self._about[subject].append((predicate, value))
        self._budget = _EXPANSION * len(triples) + 100_000
        self._open: set[str] = set()
        self._reifiers: dict[tuple[object, object, object], list[str]] = defaultdict(list)
        self._reifying: set[str] = set()
        for node, statements in list(self._about.items()):
            about = dict(statements)
            if all(predicate in about for predicate in REIFICATION):
                source, relation, target = (about[key] for key in REIFICATION)
                # A reification that annotates another is known by its name, and anything else by its structure.
                nested = any(key == REIFICATION[0] for key, _ in self._about.get(source, ()))
                owner = source if nested else self._value(source)
                self._reifiers[owner, relation, self._value(target)].append(str(node))
                self._reifying.add(str(node))

    def axioms(self) -> list[Axiom]:
        return list(dict.fromkeys(axiom for _, axiom, _ in self._read()))

    def without(self, removed: Iterable[Axiom]) -> list[Triple]:
        """An axiom goes with its annotations, and with the expressions that nothing else uses."""
        statements = {axiom.statement for axiom in removed}
        gone: set[Triple] = set()
        roots: set[Term] = set()  # blank nodes that state an axiom which stays
        loose: list[Term] = []
        for triple, axiom, reifier in self._read():
            if axiom.statement in statements:
                gone.add(triple)
                loose += triple[0], triple[2], reifier
            else:
                roots.add(triple[0])
        uses = Counter(t[2] for t in self._triples if t[2] in self._about and t not in gone)
        nested: dict[object, list[str]] = defaultdict(list)  # the reifiers of each reifier's annotations
        for (owner, _, _), reifiers in self._reifiers.items():
            nested[owner] += reifiers
        while loose:
            node = loose.pop()
            if node in self._about and node not in roots and (not uses[node] or node in self._reifying):
                roots.add(node)
                loose += nested.get(node, ())
                for predicate, value in self._about[node]:
                    if (triple := (str(node), predicate, value)) not in gone:
                        gone.add(triple)
                        uses[value] -= 1
                        loose.append(value)
        return [triple for triple in self._triples if triple not in gone]

    def _read(self) -> Iterator[tuple[Triple, Axiom, str]]:
        """Each axiom with its main triple, and with the node that holds its annotations."""
        for triple in self._triples:
            subject, predicate, value = triple
            annotations: Statements = ()
            if subject[0] != "_":
                statement = (subject, predicate, self._value(value) if value in self._about else _leaf(value))
                if predicate in _BOOLEAN:
                    kind = v.DATATYPE if _is_data(statement[2]) else v.CLASS
                    statement = (subject, v.EQUIVALENT_CLASS, expression([(v.TYPE, kind), statement[1:]]))
            elif subject in self._reifying or self._is_part(subject, predicate, value):
                continue
            else:
                statement = (self._value(subject), predicate, self._value(value))  # type: ignore[assignment]
                if predicate == v.TYPE and value in NODE_AXIOMS:
                    annotations = self._annotations(subject)
            for reifier in self._reifiers.get(statement) or [""]:
                yield triple, Axiom(*statement, self._annotations(reifier) if reifier else annotations), reifier

    def _is_part(self, node: str, predicate: str, value: Term) -> bool:
        """Whether the statement only helps to spell out its blank node."""
        about = dict(self._about[node])
        if v.FIRST in about or predicate in _DEFINING:
            return True
        if about.get(v.TYPE) in NODE_AXIOMS:
            return predicate != v.TYPE
        return predicate == v.TYPE and value in _EXPRESSION_TYPES and not _DEFINING.isdisjoint(about)

    def _annotations(self, node: str, depth: int = 0) -> Statements:
        self._spend(depth)
        notes = []
        for predicate, term in self._about[node]:
            if predicate != v.TYPE and predicate not in REIFICATION and predicate not in _DEFINING:
                value = self._value(term)
                for reifier in self._reifiers.get((node, predicate, value), ())[:1]:
                    value = Annotated(value, self._annotations(reifier, depth + 1))
                notes.append((predicate, value))
        return tuple(notes)

    def _value(self, term: Term, depth: int = 0) -> Value:
        if not isinstance(term, str) or term not in self._about or term in self._open:
            return _leaf(term)
        self._spend(depth)
        self._open.add(term)
        statements = self._about[term]
        value: Value = Blank(term)
        if any(predicate == v.FIRST for predicate, _ in statements):
            value = Items(tuple([self._value(member, depth) for member in self._members(term, depth)]))
        elif any(predicate in _DEFINING for predicate, _ in statements):
            parts = [(p, o) for p, o in statements if p in _DEFINING or (p == v.TYPE and o in _EXPRESSION_TYPES)]
            value = expression([(predicate, self._value(part, depth + 1)) for predicate, part in parts])
        self._open.remove(term)
        return value

    def _members(self, cell: Term, depth: int) -> list[Term]:
        members: dict[Term, Term] = {}
        while cell not in members and v.FIRST in (about := dict(self._about.get(cell, ()))):
            self._spend(depth)
            members[cell] = about[v.FIRST]
            cell = about.get(v.REST, v.NIL)
        return list(members.values())

    def _spend(self, depth: int) -> None:
        self._budget -= 1
        if depth > MAX_NESTING or len(self._open) > 2 * MAX_NESTING:
            raise ContentError(TOO_DEEP)
        if self._budget < 0:
            raise ContentError(f"its expressions share parts so that they expand past {_EXPANSION} times its size.")


def _leaf(term: Term) -> Value:
    return Blank(str(term)) if is_blank(term) else term


def _is_data(value: Value) -> bool:
    members = value.items if isinstance(value, Items) else (value,)
    return any(isinstance(member, tuple) or str(member).startswith(v.XSD) for member in members)
