"""Changing an OBO file in place: each line goes where the OWL API would put it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kg.formats.obo import syntax
from kg.formats.obo.clauses import ClauseWriter, by_subject, names, order, stanza_kind
from kg.formats.obo.header import definition_lines, header_lines, header_order
from kg.formats.obo.mapping import FLAGS
from kg.formats.obo.syntax import Stanza
from kg.formats.obo.translation import OboToOwl
from kg.formats.parsed import Written
from kg.formats.source import SourceFile
from kg.formats.text import line_ending
from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Delta, Text, canonical, gist
from kg.model.declarations import ENTITY_TYPES, is_stock_label


def patch(source: SourceFile, delta: Delta, context: Sequence[Axiom]) -> Written:
    lines = syntax.lines_of(source.content)
    stanzas, _ = syntax.parse(lines)
    header, translation = stanzas[0], OboToOwl(stanzas)
    ids, existing = translation.ids, defaultdict(list)
    for stanza in stanzas[1:]:
        existing[translation.iri_of(stanza)].append(stanza)
    reopened = dict(_reopened(header, translation, delta))
    from_header = [axiom for axioms in reopened.values() for axiom in axioms]
    gone, inexpressible = _removals(lines, existing, translation, [a for a in delta.removed if a not in from_header])
    gone |= reopened.keys()
    added = by_subject(_without_stubs(delta.apply(from_header), existing, translation))

    for axiom in delta.added:
        if axiom.predicate == v.SHORTHAND and isinstance(axiom.value, Text):
            ids.add_shorthand(axiom.value.value, str(axiom.subject))
    own_names = {iri: found[0].first("name") for iri, found in existing.items() if iri and found}
    labels = names(context) | own_names | names(delta.added)
    writer = RoundTripClauseWriter(translation, labels, header.first("default-namespace"))
    # Keyed by the number of the line that they follow.
    clauses: dict[int, list[str]] = defaultdict(list)
    new_stanzas: dict[int, list[str]] = defaultdict(list)
    in_header = [*writer.header(added.pop(ids.ontology, ())), *definition_lines(added, ids, writer)]
    for line in sorted(in_header, key=header_order):
        clauses[_clause_position(header, line)].append(line)
    kept, homeless = [stanza for stanza in stanzas if stanza.line not in gone], {}
    for iri, axioms in added.items():
        if home := next((stanza for stanza in existing[iri] if stanza.line not in gone), None):
            tags = {clause.tag for clause in home.clauses if clause.line not in gone}
            for clause in writer.clauses(home.kind, axioms, tags):
                clauses[_clause_position(home, clause)].append(clause)
        elif not all(map(_needs_no_line, axioms)):
            homeless[iri] = axioms
    for kind, iri, axioms in sorted(_with_kinds(homeless, source, context)):
        if kind:
            new_stanzas[_stanza_position(kept, lines, kind, ids.identifier(iri))] += writer.stanza(kind, iri, axioms)
        else:
            inexpressible += axioms

    renamed = {
        ids.identifier(iri): (own_names[iri], new) for iri, new in names(delta.added).items() if own_names.get(iri)
    }
    if renamed:
        lines = [_with_current_comment(line, renamed) for line in lines]

    ending, output = line_ending(lines[0]), []
    output += [text + ending for text in clauses[0]]
    for number, line in enumerate(lines, 1):
        new = [*clauses.get(number, ()), *new_stanzas.get(number, ())]
        if number not in gone:
            output.append(line if line.endswith(("\n", "\r")) or not new else line + ending)
        output += [text + ending for text in new]
    inexpressible += writer.inexpressible + [axiom for axiom in delta.added if not isinstance(axiom.subject, str)]
    return Written("".join(output).encode(errors="surrogateescape"), inexpressible)


def _without_stubs(
    added: list[Axiom], existing: Mapping[str | None, list[Stanza]], translation: OboToOwl
) -> list[Axiom]:
    """An `alt_id` line also says that its ID is replaced by the term, unless that ID has a stanza."""
    listed = {
        (a.subject, a.value.value) for a in added if a.predicate == v.ALTERNATIVE_ID and isinstance(a.value, Text)
    }
    implied = (a for a in added if a.predicate == v.REPLACED_BY and not existing.get(str(a.subject)))
    stubs = {axiom for axiom in implied if (axiom.value, translation.ids.identifier(str(axiom.subject))) in listed}
    return [axiom for axiom in added if axiom not in stubs]


def _with_current_comment(line: str, renamed: Mapping[str, tuple[str, str]]) -> str:
    """A clause that refers to a term ends in its name. `renamed` has the old and the new one by ID."""
    clause, mark, comment = line.rpartition(" ! ")
    for old, new in (renamed[word] for word in clause.split()[1:3] if word in renamed):
        if (text := comment.rstrip("\r\n")).endswith(old):
            return clause + mark + text.removesuffix(old) + " ".join(new.split()) + comment[len(text) :]
    return line


def _needs_no_line(axiom: Axiom) -> bool:
    """Readers declare whatever the file refers to."""
    return (axiom.predicate == v.TYPE and axiom.value in ENTITY_TYPES) or is_stock_label(axiom)


def _removals(
    lines: list[str], existing: dict[str | None, list[Stanza]], translation: OboToOwl, removed: Sequence[Axiom]
) -> tuple[set[int], list[Axiom]]:
    """The numbers of the lines that go, and the axioms that no stanza holds."""
    wanted = {axiom.statement for axiom in removed}
    gone: set[int] = set()
    found: set[object] = set()
    for stanza in (stanza for iri in by_subject(removed) for stanza in existing[iri]):
        for clauses, axioms in translation.stanza(stanza):
            if axioms and axioms[0].statement in wanted:
                found.update(axiom.statement for axiom in axioms)
                gone.update(clause.line for clause in clauses)
                if not clauses:  # the stanza itself, with the empty line above it
                    first = stanza.line - (stanza.line > 1 and not lines[stanza.line - 2].strip())
                    gone.update(range(first, stanza.clauses[-1].line + 1))
    return gone, [axiom for axiom in removed if axiom.statement not in found and not _needs_no_line(axiom)]


def _reopened(header: Stanza, translation: OboToOwl, delta: Delta) -> Iterator[tuple[int, list[Axiom]]]:
    """The header's lines that go or are written anew, with their axioms. One line says all about a subset."""
    removed = {axiom.statement for axiom in delta.removed}
    described = by_subject(delta.added).keys() - {translation.ids.ontology}
    for clause in header.clauses:
        axioms = translation.header_clause(clause)
        if any(axiom.statement in removed or axiom.subject in described for axiom in axioms):
            yield clause.line, axioms


def _with_kinds(
    subjects: Mapping[str, list[Axiom]], source: SourceFile, context: Sequence[Axiom]
) -> Iterator[tuple[str, str, list[Axiom]]]:
    """The kind of stanza that each needs. An individual, for one, has none."""
    declared: dict[str, list[Axiom]] = {}
    for iri, axioms in subjects.items():
        if Axiom(iri, v.TYPE, v.ANNOTATION_PROPERTY) in axioms:
            axioms = list(dict.fromkeys([*axioms, Axiom(iri, FLAGS["is_metadata_tag"], TRUE)]))
        if not (kind := stanza_kind(axioms)):  # the file only refers to it, and only reading it all tells as what
            declared = declared or by_subject([*source.parsed.implied, *context])
            kind = stanza_kind(declared.get(iri, ()))
        yield kind or "", iri, axioms


def _clause_position(stanza: Stanza, clause: str) -> int:
    """After the last clause that sorts before it. Older tools order the tags otherwise, so its own tag counts first."""

    def key(tag: str, value: str) -> tuple[object, ...]:
        return order(stanza.kind, tag, value) if stanza.kind else header_order(f"{tag}: {value}")

    tag, value = clause.split(": ", 1)
    others, own = [old for old in stanza.clauses if old.tag == tag] or stanza.clauses, key(tag, value)
    earlier = [old.line for old in others if key(old.tag, old.value) <= own]
    return max(earlier, default=others[0].line - 1 if others else 0)


def _stanza_position(stanzas: Sequence[Stanza], lines: list[str], kind: str, identifier: str) -> int:
    """After the stanza that sorts just before it: terms by ID, then Typedefs."""
    earlier = [stanza for stanza in stanzas if stanza.clauses and (stanza.kind, stanza.id) < (kind, identifier)]
    return max(earlier, key=lambda s: (s.kind, s.id)).clauses[-1].line if earlier else len(lines)


class RoundTripClauseWriter(ClauseWriter):
    """Writes only lines that read back as the same axiom, which a new import would otherwise hold twice."""

    def __init__(self, translation: OboToOwl, labels: Mapping[str, str], default_namespace: str) -> None:
        super().__init__(translation.ids, labels, default_namespace)
        self._translation = translation

    def header(self, axioms: Iterable[Axiom]) -> Iterator[str]:
        for axiom in axioms:
            lines = list(header_lines(axiom, self))
            clauses = syntax.parse(lines)[0][0].clauses
            if self._is_among(axiom, [read for one in clauses for read in self._translation.header_clause(one)]):
                yield from lines
            else:
                self.inexpressible.append(axiom)

    def _lines(self, kind: str, axiom: Axiom) -> Iterator[str]:
        lines = list(self.property_value(axiom) if axiom.predicate == v.ALT_LABEL else super()._lines(kind, axiom))
        stanza = syntax.parse([f"[{kind}]", f"id: {self._id(str(axiom.subject))}", *lines])[0][1]
        read = [read for _, axioms in self._translation.stanza(stanza) for read in axioms]
        return iter(lines if self._is_among(axiom, read) else ())

    def _is_among(self, axiom: Axiom, read: Sequence[Axiom]) -> bool:
        """With other annotations it is written, and counts as inexpressible too."""
        same = [other for other in read if gist(other) == gist(axiom)]
        if same and canonical(axiom) not in map(canonical, same):
            self.inexpressible.append(axiom)
        return bool(same)
