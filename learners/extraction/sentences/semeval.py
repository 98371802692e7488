"""The formats of SemEval-2010 task 8 and SemEval-2018 task 7."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from kg.errors import ContentError
from kg.formats.xml import elements
from learners.extraction.sentences.pairs import LabelledPair, Span, unmarked

SENTENCE_LINE = re.compile(r'\s*\d+\s+"(?P<sentence>.*)"\s*$')
RELATION_LINE = re.compile(r"\s*(?P<label>[^\s(),][^(),]*)?\(([^\s,()]+),\s*([^\s,()]+)(?P<reverse>,\s*REVERSE)?\)\s*$")
_ARGUMENTS = re.compile(r"\s*\(\s*(?:e1\s*,\s*e2|(?P<reverse>e2)\s*,\s*e1)\s*\)$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-Z])")


class SemEvalEntity(NamedTuple):
    """A phrase that a SemEval-2018 file marks, with the title or abstract that holds it."""

    passage: str
    span: Span


def marked_example(marked: str, label: str) -> LabelledPair:
    """The subject is <e1>, unless the label ends in (e2,e1)."""
    text, one, two = unmarked(marked)
    arguments = _ARGUMENTS.search(label)
    subject, target = (two, one) if arguments and arguments["reverse"] else (one, two)
    return LabelledPair.of(text, subject, _ARGUMENTS.sub("", label), target)


def read_2010(content: str) -> Iterator[LabelledPair]:
    lines = [(n, line) for n, line in enumerate(content.split("\n"), 1) if line.strip() and line[:7] != "Comment"]
    for at in range(0, len(lines), 2):
        (number, line), (_, label) = lines[at], (lines[at + 1 : at + 2] or [(0, "")])[0]
        if not (record := SENTENCE_LINE.match(line)):
            raise ContentError("expected a number and a sentence in quotation marks.", number)
        if not label or SENTENCE_LINE.match(label):
            raise ContentError("the sentence has no label on the line below it.", number)
        try:
            yield marked_example(record["sentence"], label.strip())
        except ContentError as error:
            raise ContentError(error.problem, number) from error


def read_entities(xml: bytes) -> dict[str, SemEvalEntity]:
    entities: dict[str, SemEvalEntity] = {}
    for element in elements(xml):
        for passage in element.iter("title", "abstract") if element.tag == "text" else ():
            text, spans = _flattened(passage)
            entities |= {name: SemEvalEntity(text, span) for name, span in spans.items()}
    if not entities:
        raise ContentError("there is no <entity id=…> in the <title> or <abstract> of a <text>.")
    return entities


def read_2018(relations: str, entities: Mapping[str, SemEvalEntity]) -> Iterator[LabelledPair]:
    for number, line in enumerate(relations.split("\n"), 1):
        if not line.strip():
            continue
        if not (match := RELATION_LINE.match(line)) or not match["label"]:
            raise ContentError("expected LABEL(id,id) or LABEL(id,id,REVERSE).", number)
        if missing := next((name for name in match.group(2, 3) if name not in entities), None):
            raise ContentError(f"the XML has no entity {missing}.", number)
        subject, target = (entities[name] for name in (match.group(3, 2) if match["reverse"] else match.group(2, 3)))
        first, second = sorted((subject.span, target.span))
        if subject.passage != target.passage or second[0] < first[1]:
            raise ContentError("the two entities must stand apart in one title or abstract.", number)
        breaks = [0, *(end.end() for end in _SENTENCE_END.finditer(subject.passage)), len(subject.passage)]
        start, end = max(at for at in breaks if at <= first[0]), min(at for at in breaks if at >= second[1])
        one, two = ((span[0] - start, span[1] - start) for span in (subject.span, target.span))
        yield LabelledPair.of(subject.passage[start:end], one, match["label"].strip(), two)


def _flattened(element: etree._Element, text: str = "") -> tuple[str, dict[str, Span]]:
    """Appends the element's text. Entities may be nested."""
    text += element.text or ""
    spans: dict[str, Span] = {}
    for child in element:
        text += " " if text[-1:].isalnum() else ""  # the task's files often lack the space before a tag
        start = len(text)
        text, inner = _flattened(child, text)
        spans |= inner | {child.get("id", ""): (start, len(text))}
        text += child.tail or ""
    return text, spans
