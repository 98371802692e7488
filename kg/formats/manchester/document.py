"""A file in Manchester syntax: its frames, and where each axiom stands in them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from kg.errors import ContentError
from kg.formats.manchester.grammar import ManchesterGrammar
from kg.formats.owl.reader import LocatedAxiom, read_entries
from kg.formats.owl.structure import CHARACTERISTICS, Argument, Form
from kg.formats.parsed import Parsed
from kg.formats.text import decode
from kg.model import vocabulary as v
from kg.model.axioms import Text

# In the order in which the OWL API writes them, each with its kind of entity.
FRAME_KINDS = {
    "AnnotationProperty:": "AnnotationProperty",
    "Datatype:": "Datatype",
    "ObjectProperty:": "ObjectProperty",
    "DataProperty:": "DataProperty",
    "Class:": "Class",
    "Individual:": "NamedIndividual",
}
# For each kind of entity, its sections with the axiom that an item states, and what an item is.
SECTIONS = {
    "Class": {
        "EquivalentTo:": ("EquivalentClasses", "C"),
        "SubClassOf:": ("SubClassOf", "C"),
        "DisjointWith:": ("DisjointClasses", "C"),
        "DisjointUnionOf:": ("DisjointUnion", "C*"),
        "HasKey:": ("HasKey", "K"),
    },
    "ObjectProperty": {
        "EquivalentTo:": ("EquivalentObjectProperties", "O"),
        "SubPropertyOf:": ("SubObjectPropertyOf", "O"),
        "DisjointWith:": ("DisjointObjectProperties", "O"),
        "SubPropertyChain:": ("SubObjectPropertyOf", "o"),
        "Characteristics:": ("ObjectProperty", "trait"),
        "Domain:": ("ObjectPropertyDomain", "C"),
        "Range:": ("ObjectPropertyRange", "C"),
        "InverseOf:": ("InverseObjectProperties", "O"),
    },
    "DataProperty": {
        "EquivalentTo:": ("EquivalentDataProperties", "O"),
        "SubPropertyOf:": ("SubDataPropertyOf", "O"),
        "DisjointWith:": ("DisjointDataProperties", "O"),
        "Characteristics:": ("DataProperty", "trait"),
        "Domain:": ("DataPropertyDomain", "C"),
        "Range:": ("DataPropertyRange", "R"),
    },
    "AnnotationProperty": {
        "SubPropertyOf:": ("SubAnnotationPropertyOf", "O"),
        "Domain:": ("AnnotationPropertyDomain", "O"),
        "Range:": ("AnnotationPropertyRange", "O"),
    },
    "Datatype": {"EquivalentTo:": ("DatatypeDefinition", "R")},
    "NamedIndividual": {
        "Types:": ("ClassAssertion", "type"),
        "Facts:": ("", "fact"),
        "SameAs:": ("SameIndividual", "I"),
        "DifferentFrom:": ("DifferentIndividuals", "I"),
    },
}
# Axioms that stand outside any frame.
LOOSE = {
    "EquivalentClasses:": ("EquivalentClasses", "C"),
    "DisjointClasses:": ("DisjointClasses", "C"),
    "EquivalentProperties:": ("Equivalent{}Properties", "O"),
    "DisjointProperties:": ("Disjoint{}Properties", "O"),
    "SameIndividual:": ("SameIndividual", "I"),
    "DifferentIndividuals:": ("DifferentIndividuals", "I"),
}
ANNOTATIONS = "Annotations:"
_VARIABLES = "urn:swrl:var#"


class FrameSection(NamedTuple):
    """A keyword with its items. An axiom outside any frame is a section of one item."""

    keyword: str
    start: int
    items: list[LocatedAxiom]


class Frame(NamedTuple):
    """An entity, or the ontology's header, with its sections."""

    kind: str  # empty for the header, and for an axiom outside any frame
    subject: Argument
    start: int
    heading_end: int
    sections: list[FrameSection]

    @property
    def end(self) -> int:
        return self.sections[-1].items[-1].end if self.sections else self.heading_end


def read(content: bytes) -> Parsed:
    return ManchesterDocument(decode(content)).parsed()


class ManchesterDocument:
    """The header is the first of its frames."""

    def __init__(self, text: str) -> None:
        self._read = grammar = ManchesterGrammar(text)
        self._text, self._line, self._counted = text, 1, 0
        self.prefixes, self.iris = grammar.prefixes, list[str]()
        while grammar.skips("Prefix:"):
            prefix, grammar.at = grammar.ahead().removesuffix(":"), grammar.at + bool(grammar.ahead())
            self.prefixes[prefix] = grammar.iri("a namespace")
        self._note_kinds()
        self.frames = [self._header()]
        while grammar.ahead():
            self.frames.append(self._frame())

    def parsed(self) -> Parsed:
        entries = []
        for frame in self.frames:
            if (
                frame.kind
                and isinstance(frame.subject, str)
                and (frame.sections or not frame.subject.startswith(v.BUILT_IN))
            ):
                entries.append(LocatedAxiom(Form("Declaration", (Form(frame.kind, (frame.subject,)),)), 0))
            entries += [item for section in frame.sections for item in section.items]
        return read_entries(self.iris, entries, self.prefixes, self._read.repairs)

    def _note_kinds(self) -> None:
        read = self._read
        for token, following in zip(read.tokens, read.tokens[1:], strict=False):
            if token.text in FRAME_KINDS and following.text:
                name = following.text if ":" in following.text or following.text[0] in "<'" else f"'{following.text}'"
                with suppress(ContentError):  # it is told in its turn
                    read.kinds[read.resolved(name), FRAME_KINDS[token.text]] = None

    def _header(self) -> Frame:
        read, start = self._read, self._start
        if read.skips("Ontology:"):
            while read.is_name() and len(self.iris) < 2:
                self.iris.append(read.iri())
        frame = Frame("", "", start, self._end if read.at else 0, [])
        while (keyword := read.ahead()) in ("Import:", ANNOTATIONS):
            make = read.annotation if keyword == ANNOTATIONS else lambda: Form("Import", (read.iri("an IRI"),))
            frame.sections.append(self._section(make))
        return frame

    def _frame(self) -> Frame:
        read, start, keyword = self._read, self._start, self._read.ahead()
        if keyword in LOOSE or keyword == "Rule:":
            return Frame(
                "",
                "",
                start,
                start,
                [self._section(self._rule if keyword == "Rule:" else lambda: self._loose(keyword))],
            )
        if not read.skips(*FRAME_KINDS):
            raise read.missing("a keyword such as “Class:” or “SubClassOf:”, or a comma")
        kind = FRAME_KINDS[keyword]
        subject = self._argument({"Class": "C", "NamedIndividual": "I"}.get(kind, "O"))
        frame = Frame(kind, subject, start, self._end, [])
        while (keyword := read.ahead()) == ANNOTATIONS or keyword in SECTIONS[kind]:
            frame.sections.append(self._section(partial(self._item, frame, keyword)))
        return frame

    def _section(self, make: Callable[[], Form]) -> FrameSection:
        def located() -> LocatedAxiom:
            start = self._start
            self._line, self._counted = self._line + self._text.count("\n", self._counted, start), start
            return LocatedAxiom(make(), self._line, start, self._end)

        keyword, start = self._read.ahead(), self._start
        self._read.at += 1
        return FrameSection(keyword, start, self._read.listed(located))

    def _item(self, frame: Frame, keyword: str) -> Form:
        read, subject = self._read, frame.subject
        notes = read.annotations()
        if keyword == ANNOTATIONS:
            return Form("AnnotationAssertion", (*notes, read.iri("an annotation property"), subject, read.value()))
        name, what = SECTIONS[frame.kind][keyword]
        parts: list[Argument] = [subject]
        if what == "trait":
            if (name := read.ahead() + name) not in CHARACTERISTICS:
                raise read.missing("a characteristic such as “Functional”")
            read.at += 1
        elif what == "fact":
            is_negative, role, value = read.skips("not"), read.role(), read.value()
            name = "Negative" * is_negative + ("Data" if isinstance(value, Text) else "Object") + "PropertyAssertion"
            parts = [role, subject, value]
        elif what == "o":
            parts.insert(0, Form("ObjectPropertyChain", tuple(read.listed(read.role, "o"))))
        elif what == "K":
            keys = [read.role()]
            while read.skips(",") or read.is_name() or read.ahead() == "inverse":
                keys.append(read.role())
            parts += [Form("", tuple(k for k in keys if read.is_data_property(k) == side)) for side in (False, True)]
        elif what == "type":
            parts.insert(0, read.expression())
        else:
            parts += read.listed(read.expression) if what == "C*" else [self._argument(what)]
        return Form(name, (*notes, *parts))

    def _loose(self, keyword: str) -> Form:
        name, what = LOOSE[keyword]
        notes, members = self._read.annotations(), self._read.listed(partial(self._argument, what))
        return Form(name.format("Data" if self._read.is_data_property(members[0]) else "Object"), (*notes, *members))

    def _rule(self) -> Form:
        read = self._read
        notes, body = read.annotations(), read.listed(self._atom) if read.ahead() != "->" else []
        read.expect("->")
        head = read.listed(self._atom) if read.is_name() or read.ahead() == "(" else []
        return Form("DLSafeRule", (*notes, Form("Body", tuple(body)), Form("Head", tuple(head))))

    def _atom(self) -> Form:
        read = self._read

        def argument() -> Argument:
            if not read.skips("?"):
                return read.value()
            name, read.at = read.ahead(), read.at + bool(read.ahead())
            return Form("Variable", (read.resolved(name) if ":" in name else _VARIABLES + quote(name),))

        same = {"SameAs": "SameIndividualAtom", "DifferentFrom": "DifferentIndividualsAtom"}.get(read.ahead())
        read.at += bool(same)
        about = [] if same else [read.expression() if read.ahead() == "(" else read.role()]
        read.expect("(")
        arguments = read.listed(argument)
        read.expect(")")
        if same or str(about[0]).startswith("http://www.w3.org/2003/11/swrlb#"):
            name = same or "BuiltInAtom"
        elif len(arguments) == 1:
            name = "DataRangeAtom" if str(about[0]).startswith(v.XSD) else "ClassAtom"
        else:
            is_data = read.is_data_property(about[0]) or isinstance(arguments[-1], Text)
            name = "DataPropertyAtom" if is_data else "ObjectPropertyAtom"
        return Form(name, (*about, *arguments))

    def _argument(self, what: str) -> Argument:
        read = self._read
        return (
            read.role()
            if what == "O"
            else read.individual()
            if what == "I"
            else read.expression("Data" if what == "R" else "Object")
        )

    @property
    def _start(self) -> int:
        return self._read.tokens[self._read.at].start

    @property
    def _end(self) -> int:
        return self._read.tokens[self._read.at - 1].end
