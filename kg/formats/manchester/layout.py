"""Manchester syntax laid out as the OWL API does it, for a whole file or for changes in place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from kg.formats.manchester.document import (
    ANNOTATIONS,
    FRAME_KINDS,
    LOOSE,
    SECTIONS,
    Frame,
    FrameSection,
    ManchesterDocument,
)
from kg.formats.manchester.writer import KEYWORDS, ManchesterWriter
from kg.formats.order import Ancestry, FileOrder
from kg.formats.owl.reader import ConstructReader
from kg.formats.owl.structure import CHARACTERISTICS, ENTITY_TYPES
from kg.formats.owl.writer import ConstructWriter
from kg.formats.parsed import Parsed, Written
from kg.formats.rdf.insertion import indent_at
from kg.formats.rdf.layout import Abbreviations
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, decode, edited
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Combination, Delta, Items, Node, Statements, Value, unwrapped
from kg.model.declarations import missing_declarations
from kg.model.outline import ontology_iri

_KEYWORDS = {kind: keyword for keyword, kind in FRAME_KINDS.items()}
# For an axiom's name: the kind of its frame, and its section.
_PLACES = {
    name: (kind, keyword) for kind in SECTIONS for keyword, (name, what) in SECTIONS[kind].items() if what != "o"
}
_PLACES |= {
    name: ("DataProperty" if "Data" in name else "ObjectProperty", "Characteristics:") for name in CHARACTERISTICS
}
_PLACES.pop("")
_PLACES |= {f"{family}PropertyAssertion": ("NamedIndividual", "Facts:") for family in ("Object", "Data")}
_LOOSE = {name.format(family): keyword for keyword, (name, _) in LOOSE.items() for family in ("Object", "Data")}
_REST_OF_LINE = re.compile(r"[ \t]*#[^\r\n]*")
_SECTION, _ITEM = " " * 4, " " * 8

FrameKey = tuple[str, Value]  # its kind and its subject
Additions = dict[FrameKey, dict[str, list[str]]]  # the items of each section
_HEADER: FrameKey = ("", "")


class _Spelt:
    """Axioms as the items of sections."""

    def __init__(
        self, context: Sequence[Axiom], prefixes: Mapping[str, str], spelling: Spelling, ontology: Value
    ) -> None:
        self.loose: list[str] = []
        self.inexpressible: list[Axiom] = []
        self._short, self._spelling, self._ontology = Abbreviations(prefixes), spelling, ontology
        self._constructs, self._writer = ConstructWriter(context), ManchesterWriter(self.name, spelling)
        typings = (one for one in context if one.predicate == v.TYPE and not str(one.value).startswith(v.BUILT_IN))
        self._instances = {one.subject for one in typings}

    def name(self, iri: str) -> str:
        short = self._short.get(iri) or ""
        if re.fullmatch(r":[A-Za-z][\w-]*", short) and short[1:].lower() not in (*KEYWORDS, "o", "true", "false"):
            return short[1:]
        return short if re.fullmatch(r"[\w.-]+:[\w.-]+", short) else f"<{self._spelling.iri(iri)}>"

    def heading(self, key: FrameKey) -> str:
        return f"{_KEYWORDS[key[0]]} {self._writer.text(key[1])}"

    def grouped(self, axioms: Iterable[Axiom]) -> Additions:
        found: Additions = defaultdict(lambda: defaultdict(list))
        for axiom in axioms:
            if not (place := self._place(axiom)):
                self.inexpressible.append(axiom)
            elif place[1] in LOOSE:
                self.loose.append(f"{place[1]} \n{_SECTION}{self._notes(axiom.annotations)}{place[2]}")
            else:
                sections = found[place[0]]  # a declaration is the frame itself
                if place[1]:
                    sections[place[1]].append(self._notes(axiom.annotations) + place[2])
        return found

    def _place(self, axiom: Axiom) -> tuple[FrameKey, str, str] | None:
        (subject, predicate, value, _), text = axiom, self._writer.text
        if subject == self._ontology:
            if predicate in (v.TYPE, v.VERSION_IRI):
                return _HEADER, "", ""
            return (
                (_HEADER, "Import:", f"<{value}>")
                if predicate == v.IMPORTS
                else (_HEADER, ANNOTATIONS, self._annotation(predicate, value))
            )
        name = next((form.name for form in self._constructs.forms([axiom])[0]), "")
        if name == "Declaration":
            return (
                (next(kind for kind, iri in ENTITY_TYPES.items() if iri == value or value == v.RDFS + kind), subject),
                "",
                "",
            )
        if name == "AnnotationAssertion":
            kind = "NamedIndividual" if isinstance(subject, Blank) else self._constructs.kind_of(str(subject))
            kind = kind or "NamedIndividual" * (subject in self._instances)
            return ((kind, subject), ANNOTATIONS, self._annotation(predicate, value)) if kind else None
        if isinstance(subject, Node) and name.startswith("Negative"):
            source, role, target = (
                subject.get(v.OWL + key) or subject.get(v.OWL + "targetValue") or ""
                for key in ("sourceIndividual", "assertionProperty", "targetIndividual")
            )
            return ("NamedIndividual", source), "Facts:", f"not {text(role)} {text(target)}"
        if isinstance(subject, Node) and predicate == v.TYPE and name in _LOOSE:
            return _HEADER, _LOOSE[name], text(subject.statements[-1][1])
        if predicate == v.PROPERTY_CHAIN and isinstance(value, Items):
            return ("ObjectProperty", subject), "SubPropertyChain:", " o ".join(map(text, value.items))
        if not isinstance(subject, str | Blank) and name in ("SubClassOf", "EquivalentClasses", "DisjointClasses"):
            # A frame is about a named class, so "A is a kind of B" becomes "A is the same as A and B".
            other = Combination(v.INTERSECTION_OF, (subject, value)) if name == "SubClassOf" else value
            return _HEADER, _LOOSE.get(name, "EquivalentClasses:"), text(Items((subject, other)))
        if name not in _PLACES:
            return None
        kind, keyword = _PLACES[name]
        item = v.local_name(str(value)).removesuffix("Property") if name in CHARACTERISTICS else text(value)
        return (kind, subject), keyword, f"{text(predicate)} {item}" if keyword == "Facts:" else item

    def _annotation(self, predicate: str, value: Value) -> str:
        """The OWL API reads a short name here only if it is declared."""
        plain = unwrapped(value)[0]
        said = f"<{self._spelling.iri(plain)}>" if isinstance(plain, str) else self._writer.text(value)
        return f"{self._writer.text(predicate)} {said}"

    def _notes(self, annotations: Statements) -> str:
        notes = (self._notes(unwrapped(value)[1]) + self._annotation(key, value) for key, value in annotations)
        return f"{ANNOTATIONS} {', '.join(notes)}\n{_ITEM}" if annotations else ""


def _section(keyword: str, items: Sequence[str]) -> str:
    runs = [[item] for item in items] if keyword in ("DisjointUnionOf:", "HasKey:", "SubPropertyChain:") else [items]
    return f"\n{_SECTION}\n{_SECTION}".join(f"{keyword} \n{_ITEM}" + f",\n{_ITEM}".join(run) for run in runs)


def _frame(key: FrameKey, sections: Mapping[str, list[str]], spelt: _Spelt) -> str:
    order = [ANNOTATIONS, *SECTIONS[key[0]]]
    parts = (
        f"{_SECTION}{_section(keyword, sections[keyword])}\n{_SECTION}\n" for keyword in order if keyword in sections
    )
    return f"{spelt.heading(key)}\n\n{''.join(parts)}{_SECTION}\n"


def write(
    axioms: Sequence[Axiom], context: Sequence[Axiom], prefixes: Mapping[str, str], spelling: Spelling
) -> Written:
    iri = ontology_iri(axioms)
    own = iri or next((axiom.subject for axiom in axioms if axiom[1:3] == (v.TYPE, v.ONTOLOGY)), "")
    # The OWL API reads no name that lacks a frame.
    typed = {str(axiom.subject) for axiom in (*axioms, *context) if axiom.predicate == v.TYPE}
    axioms = [*axioms, *missing_declarations(axioms, typed, obo=False)]
    spelt = _Spelt([*axioms, *context], prefixes, spelling, own)
    frames = spelt.grouped(axioms)
    header = frames.pop(_HEADER, {})
    versions = [str(axiom.value) for axiom in axioms if axiom[:2] == (iri, v.VERSION_IRI)][:1]
    lines = [*(f"Prefix: {prefix}: <{namespace}>" for prefix, namespace in prefixes.items()), ""]
    lines += ["Ontology: " + "\n".join(f"<{one}>" for one in [iri, *versions] if one), ""]
    lines += [f"Import: {one}" for one in header.get("Import:", ())]
    lines += [_section(ANNOTATIONS, header[ANNOTATIONS]), ""] if ANNOTATIONS in header else []
    order = sorted(frames, key=lambda key: (list(_KEYWORDS).index(key[0]), not isinstance(key[1], str), str(key[1])))
    body = "".join(_frame(key, frames[key], spelt) for key in order) + "".join(f"{one}\n\n" for one in spelt.loose)
    return Written("\n".join([*lines, body]).encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, context: Sequence[Axiom], spelling: Spelling) -> Written:
    text = decode(content)
    document, ontology = ManchesterDocument(text), parsed.axioms[0].subject
    # A file that has a prefix and still writes IRIs in full is followed in that.
    prefixes = {
        p: iri for p, iri in document.prefixes.items() if text.count(f"<{iri}") <= max(2, len(document.frames) // 10)
    }
    spelt = _Spelt([*parsed.axioms, *delta.added, *context], prefixes, spelling, ontology)
    additions, removed, reader = (
        spelt.grouped(delta.added),
        {one.statement for one in delta.removed},
        ConstructReader(ontology),
    )
    edits, kept = list[TextEdit](), list[Frame]()
    for frame in document.frames:
        key: FrameKey = (frame.kind, frame.subject if isinstance(frame.subject, str) else "?")
        gone = set()
        for item in (item for section in frame.sections for item in section.items if removed):
            stated = reader.axioms(item)
            if len(rest := [axiom for axiom in stated if axiom.statement not in removed]) < len(stated):
                gone.add(item.start)
                for other, sections in spelt.grouped(rest).items():  # as of an equivalence among three
                    for keyword, items in sections.items():
                        additions[other][keyword] += items
        new = additions.pop(key, {}) if frame.kind or frame is document.frames[0] else {}
        is_emptied = not new and all(item.start in gone for section in frame.sections for item in section.items)
        if is_emptied and (
            (frame.subject, v.TYPE, ENTITY_TYPES.get(frame.kind)) in removed
            or (gone and frame.start == frame.heading_end)
        ):
            edits.append(TextEdit(frame.start, len(text) - len(text[frame.end :].lstrip())))
        else:
            edits += _changed(text, frame, gone, dict(new))
            kept.append(frame)
    edits += _new_frames(text, kept, additions, spelt, delta, parsed)
    edits += [TextEdit(len(text), len(text), f"\n{one}\n") for one in spelt.loose]
    return Written(edited(text, edits).encode(), spelt.inexpressible)


def _changed(text: str, frame: Frame, gone: set[int], new: dict[str, list[str]]) -> Iterator[TextEdit]:
    previous = frame.heading_end
    for section in frame.sections:
        is_a_list = SECTIONS.get(frame.kind, {}).get(section.keyword, ("", ""))[1] not in ("C*", "K", "o")
        more = new.pop(section.keyword, []) if is_a_list and section.keyword != "Import:" else []
        items, end = section.items, section.items[-1].end
        if more or any(item.start in gone for item in items):
            texts = [text[one.start : one.end].replace("\r\n", "\n") for one in items if one.start not in gone] + more
            yield (
                TextEdit(items[0].start, end, _separator(text, section).join(texts))
                if texts
                else TextEdit(previous, end)
            )
        previous = end
    margin = indent_at(text, frame.sections[0].start) if frame.sections else None
    for keyword, texts in new.items():
        place = frame.heading_end if keyword == ANNOTATIONS else frame.end
        if rest := _REST_OF_LINE.match(text, place):
            place = rest.end()
        yield TextEdit(place, place, f"\n\n{_SECTION if margin is None else margin}{_section(keyword, texts)}")


def _separator(text: str, section: FrameSection) -> str:
    indent = indent_at(text, section.items[-1].start)
    return ", " if indent is None else f",\n{indent}"


def _new_frames(
    text: str, frames: Sequence[Frame], additions: Additions, spelt: _Spelt, delta: Delta, parsed: Parsed
) -> Iterator[TextEdit]:
    labels = {
        str(one.subject): str(one.value[0])
        for one in (*parsed.axioms, *delta.added)
        if one.predicate == v.LABEL and isinstance(one.value, tuple)
    }
    ancestry, kinds = Ancestry(delta.added), list(_KEYWORDS)
    starts = {frame.start: following.start for frame, following in pairwise(frames)}
    for kind in kinds:
        alike = {frame.subject: frame for frame in frames if frame.kind == kind and isinstance(frame.subject, str)}
        order, later = (
            FileOrder(map(str, alike), labels),
            (one for one in frames if one.kind in kinds[kinds.index(kind) + 1 :]),
        )
        default = next((one.start for one in later), len(text))
        for key in sorted((key for key in additions if key[0] == kind), key=str):
            place = default
            if near := order.neighbour(str(key[1]), ancestry.above(str(key[1]))):
                place = alike[near.iri].start if near.is_next else starts.get(alike[near.iri].start, len(text))
            gap = "\n\n" * (place == len(text) and not re.search(r"\n[ \t]*\r?\n\Z", text[-50:]))
            yield TextEdit(place, place, gap + _frame(key, additions[key], spelt))
