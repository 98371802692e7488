"""Functional syntax laid out as the OWL API does it: declarations, and then a block for each entity."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from kg.formats.order import Ancestry, FileOrder
from kg.formats.owl.functional import FunctionalDocument, FunctionalSerialiser
from kg.formats.owl.positions import kind_of, sections
from kg.formats.owl.reader import LocatedAxiom
from kg.formats.owl.structure import Form
from kg.formats.owl.writer import ConstructWriter, order, removals, subject_of
from kg.formats.parsed import Parsed, Written
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, above_gap, decode, edited, lines_after, lines_before
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text

# The heading of an entity's block and of its section, in the order of the sections.
_HEADINGS = {
    "AnnotationProperty": ("Annotation Property", "Annotation Properties"),
    "ObjectProperty": ("Object Property", "Object Properties"),
    "DataProperty": ("Data Property", "Data Properties"),
    "Datatype": ("Datatype", "Datatypes"),
    "Class": ("Class", "Classes"),
    "NamedIndividual": ("Individual", "Named Individuals"),
}
_BLOCK_HEADING = re.compile(rf"^# (?:{'|'.join(h for h, _ in _HEADINGS.values())}): .*\n\r?\n?", re.MULTILINE)
_LABEL_IN_HEADING = re.compile(r"# [\w ]+: \S+ \((.*)\)[ \t]*\r?\n")
_RULE = "#" * 28


def write(
    axioms: Sequence[Axiom], context: Sequence[Axiom], prefixes: Mapping[str, str], spelling: Spelling
) -> Written:
    writer, serialise = ConstructWriter([*axioms, *context], spelling), FunctionalSerialiser(prefixes, spelling)
    iris, forms = writer.ontology(axioms)
    blocks = _Blocks(writer, serialise, axioms)
    by_entity, loose = blocks.grouped(forms)
    opening = [form for form in loose if form.name in ("Import", "Annotation", "Declaration")]
    lines = [f"Prefix({prefix}:=<{namespace}>)" for prefix, namespace in prefixes.items()]
    lines += ["", "", "Ontology(" + "\n".join(f"<{iri}>" for iri in iris)]
    lines += [*(serialise(form) for form in opening if form.name != "Declaration"), ""]
    lines += [serialise(form) for form in opening if form.name == "Declaration"]
    section = ""
    for iri in sorted(by_entity, key=blocks.place):
        if section != (section := _HEADINGS[writer.kind_of(iri) or "Class"][1]):
            lines += ["", _RULE, f"#   {section}", _RULE]
        lines += ["", blocks.text(iri, by_entity[iri])]
    lines += ["", *map(serialise, loose[len(opening) :]), ")", ""]
    return Written("\n".join(lines).encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, context: Sequence[Axiom], spelling: Spelling) -> Written:
    text = decode(content)
    document = FunctionalDocument(text)
    entries = list(document.entries())
    everything = [*parsed.axioms, *delta.added, *context]
    writer = ConstructWriter(everything)
    # A file that has a prefix and still writes IRIs in full is followed in that.
    prefixes = {p: iri for p, iri in document.prefixes.items() if text.count(f"<{iri}") <= text.count(f" {p}:") + 1}
    serialise = FunctionalSerialiser(prefixes, spelling)
    cuts = dict(removals(text, entries, delta.removed, writer, serialise))
    # The syntax has no escape for a carriage return, which would read back as part of a line's end.
    inexpressible = [
        axiom for axiom in delta.added if any("\r" in serialise(form) for form in writer.forms([axiom])[0])
    ]
    forms, beyond_owl = writer.forms(axiom for axiom in delta.added if axiom not in inexpressible)
    blocks = _Blocks(writer, serialise, [*delta.apply(parsed.axioms), *context])
    places = _Layout(text, document, entries, blocks, Ancestry(delta.added))
    emptied = dict(places.emptied({entry for entry, edit in cuts.items() if not edit.text}, forms))
    edits = [*cuts.values(), *emptied.values(), *places.renewed(delta, emptied), *places.insertions(forms)]
    return Written(edited(text, edits).encode(), inexpressible + beyond_owl)


class _Blocks:
    def __init__(self, writer: ConstructWriter, serialise: FunctionalSerialiser, axioms: Sequence[Axiom]) -> None:
        self.serialise = serialise
        self._writer = writer
        labels = (axiom for axiom in reversed(axioms) if axiom.predicate == v.LABEL)
        self._labels = {a.subject: " ".join(a.value.value.split()) for a in labels if isinstance(a.value, Text)}

    def owner(self, form: Form) -> str | None:
        iri = subject_of(form)
        return iri if iri and self._writer.kind_of(iri) else None

    def grouped(self, forms: Sequence[Form]) -> tuple[dict[str, list[Form]], list[Form]]:
        """The axioms by entity, and those that belong to none."""
        by_entity: dict[str, list[Form]] = defaultdict(list)
        for form in forms:
            by_entity[self.owner(form) or ""].append(form)
        return by_entity, by_entity.pop("", [])

    def label(self, iri: str) -> str:
        return self._labels.get(iri) or self.serialise(iri)

    def place(self, iri: str) -> tuple[int, tuple[object, ...]]:
        return list(_HEADINGS).index(self._writer.kind_of(iri) or "Class"), order(iri)

    def text(self, iri: str, forms: Sequence[Form], heading: bool = True) -> str:
        kind, name = _HEADINGS[self._writer.kind_of(iri) or "Class"][0], self.serialise(iri)
        lines = [f"# {kind}: {name} ({self.label(iri)})", ""] if heading else []
        return "\n".join([*lines, *map(self.serialise, forms)])


class _Layout:
    """Where things go in an existing file."""

    def __init__(
        self, text: str, document: FunctionalDocument, entries: list[LocatedAxiom], blocks: _Blocks, ancestry: Ancestry
    ) -> None:
        self._text, self._document, self._blocks, self._ancestry = text, document, blocks, ancestry
        self._orders: dict[int, FileOrder] = {}
        self._declarations = [entry for entry in entries if entry.form.name == "Declaration"]
        self._header_end = max(
            (e.end for e in entries if e.form.name in ("Import", "Annotation")), default=document.start
        )
        self._runs: dict[str, list[LocatedAxiom]] = {}  # each entity's first unbroken run of axioms
        self._headings: dict[str, int] = {}
        previous, gap_start = None, document.start
        for entry in entries:
            iri = blocks.owner(entry.form)
            if iri and iri not in self._runs:
                self._runs[iri] = [entry]
                if heading := _BLOCK_HEADING.search(text, gap_start, entry.start):
                    self._headings[iri] = heading.start()
            elif iri and self._runs[iri][-1] is previous:
                self._runs[iri].append(entry)
            previous, gap_start = entry, entry.end

    def insertions(self, forms: Sequence[Form]) -> Iterator[TextEdit]:
        by_entity, loose = self._blocks.grouped(forms)
        declared = sections(self._declarations, self._ancestry)
        for form in loose:
            line = self._blocks.serialise(form)
            if form.name != "Declaration":
                yield lines_before(self._text, self._document.end, line + "\n")
            elif found := (section := declared.get(kind_of(form))) and section.beside(form):
                entry, is_above = found
                yield (
                    lines_before(self._text, entry.start, line + "\n")
                    if is_above
                    else lines_after(self._text, entry.end, line)
                )
            else:
                yield self._among(self._declarations, form)
        for iri in sorted(by_entity, key=self._blocks.place):
            if iri in self._runs:
                yield from (self._among(self._runs[iri], form) for form in by_entity[iri])
            else:
                yield self._new_block(iri, by_entity[iri])

    def renewed(self, delta: Delta, emptied: Container[str]) -> Iterator[TextEdit]:
        """A block's heading holds the label."""
        for iri in {str(a.subject) for a in (*delta.added, *delta.removed) if a.predicate == v.LABEL}:
            if iri in self._headings and iri not in emptied:
                old = _LABEL_IN_HEADING.match(self._text, self._headings[iri])
                if old and (label := self._blocks.label(iri)) != old[1]:
                    yield TextEdit(*old.span(1), label)

    def emptied(self, gone: set[LocatedAxiom], additions: Sequence[Form]) -> Iterator[tuple[str, TextEdit]]:
        """A block that loses all its axioms loses its heading too."""
        for iri in self._headings.keys() - set(map(self._blocks.owner, additions)):
            if gone.issuperset(self._runs[iri]):
                yield iri, TextEdit(above_gap(self._text, self._headings[iri]), self._runs[iri][0].start)

    def _among(self, entries: Sequence[LocatedAxiom], form: Form) -> TextEdit:
        line, key = self._blocks.serialise(form), order(form)
        earlier = [entry for entry in entries if order(entry.form) <= key]
        if entries and not earlier:
            return lines_before(self._text, entries[0].start, line + "\n")
        return lines_after(self._text, earlier[-1].end if earlier else self._header_end, line)

    def _new_block(self, iri: str, forms: Sequence[Form]) -> TextEdit:
        block, section = self._blocks.text(iri, forms, heading=bool(self._headings)), self._blocks.place(iri)[0]
        gap = "\n" * bool(self._headings)
        if neighbour := self._order(section).neighbour(iri, self._ancestry.above(iri)):
            other, is_next = neighbour
            if is_next:
                return lines_before(
                    self._text, self._headings.get(other, self._runs[other][0].start), f"{block}\n{gap}"
                )
            return lines_after(self._text, self._runs[other][-1].end, gap + block)
        if earlier := [other for other in self._headings if self._blocks.place(other)[0] < section]:
            return lines_after(self._text, self._runs[earlier[-1]][-1].end, gap + block)
        return lines_before(self._text, self._document.end, block + "\n")

    def _order(self, section: int) -> FileOrder:
        if section not in self._orders:
            listed = self._headings or self._runs
            self._orders[section] = FileOrder((iri for iri in listed if self._blocks.place(iri)[0] == section), {})
        return self._orders[section]
