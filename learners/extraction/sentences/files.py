"""Users' files of labelled sentences. The examples carry the files' own labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from kg.documents.prose import legible
from kg.documents.sheet import read_table
from kg.encodings import sheet_of
from kg.errors import ContentError, FileError, naming
from kg.files import extension, read_bytes, unpack
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.tables.table import Row, Table
from learners.extraction.sentences import semeval
from learners.extraction.sentences.pairs import LabelledPair, Span

_HEADINGS = {
    "sentence": ("sentence", "text"),
    "relation": ("relation", "label"),
    "subject": ("subject",),
    "object": ("object",),
}
_LACK = "it is in neither SemEval format, and is no table with the columns sentence and relation"


def read_examples(
    paths: Sequence[Path], progress: Progress = SILENT, encoding: str | None = None
) -> dict[Path, list[LabelledPair]]:
    contents = {path: unpack(read_bytes(path), path) for path in paths}
    texts, found, unused = {}, {}, set()
    for path in [path for path in contents if extension(path) == ".xml"]:
        with naming(path):
            texts[path] = semeval.read_entities(contents.pop(path))
        unused.add(path)
    for path, content in contents.items():
        with naming(path):
            sheet = sheet_of(content, path.name, extension(path), encoding, progress)
            text = sheet.lstrip("\ufeff") if isinstance(sheet, str) else ""
            opening = text.lstrip().partition("\n")[0]
            if semeval.SENTENCE_LINE.match(opening):
                found[path] = list(semeval.read_2010(text))
            elif semeval.RELATION_LINE.match(opening):
                if not texts:
                    raise ContentError("give the XML file that holds these relations' entities too.")
                # Two files may use one ID for different entities.
                names = set(re.split(r"[\s(),]+", text))
                best = max(texts, key=lambda xml: len(names & texts[xml].keys()))
                found[path] = list(semeval.read_2018(text, texts[best]))
                unused.discard(best)
            else:
                table = read_table(sheet, extension(path), _suits_as_header, _LACK)
                found[path] = list(_table_examples(table, path, progress))
            if not found[path]:
                raise ContentError("there is no labelled sentence in it.")
    if unused:
        raise FileError(min(unused), "give the file of its relations too.")
    return found


def _suits_as_header(row: Row) -> int:
    present = {column for column, names in _HEADINGS.items() if any(normalise(cell) in names for cell in row)}
    return len(present) if {"sentence", "relation"} <= present else 0


def _table_examples(table: Table, path: Path, progress: Progress) -> Iterator[LabelledPair]:
    positions = [table.position(*names) for names in _HEADINGS.values()]
    unlabelled = []
    for number, row in table.rows.items():
        sentence, label, subject, target = ("" if at is None else legible(row[at]) for at in positions)
        try:
            if not label:
                unlabelled.append(number)
            elif "<e1>" in sentence.lower():
                yield semeval.marked_example(sentence, label)
            else:
                one, two = _nearest(sentence, subject, target)
                yield LabelledPair.of(sentence, one, label, two)
        except ContentError as error:
            raise FileError(f"{path}, row {number}", error.problem) from error
    if unlabelled:
        progress.warn(f"{path}: rows without a relation are left out: {len(unlabelled):,}, from row {unlabelled[0]}.")


def _nearest(sentence: str, subject: str, target: str) -> tuple[Span, Span]:
    if not subject or not target:
        raise ContentError("fill the columns subject and object, or mark the sentence with <e1>…</e1> and <e2>…</e2>.")
    occurrences = product(_occurrences(sentence, subject), _occurrences(sentence, target))
    apart = [(gap, one, two) for one, two in occurrences if (gap := max(one[0] - two[1], two[0] - one[1])) >= 0]
    if not apart:
        raise ContentError(f"“{subject}” and “{target}” overlap in the sentence.")
    return min(apart)[1:]


def _occurrences(sentence: str, phrase: str) -> list[Span]:
    """Whole words, or their plural. Scripts that are written without spaces have no such bounds."""
    words = r"\s+".join(map(re.escape, phrase.split()))
    found = [match.span() for match in re.finditer(rf"(?<![a-zà-ÿ]){words}(?:e?s)?(?![a-zà-ÿ])", sentence, re.I)]
    if not found:
        raise ContentError(f"“{phrase}” is not in the sentence.")
    return found
