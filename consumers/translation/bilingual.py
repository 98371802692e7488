"""Files that say the same in several languages: TMX, TBX, PO, MO and tables."""

import csv
import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polib
from lxml import etree

from consumers.translation.languages import LanguagePair, is_same_language, tag_of
from consumers.translation.literals import literals_in
from consumers.translation.memory import tidy
from kg.documents.limits import MAX_MARKUP_BYTES, MAX_UNPACKED_BYTES, TOO_MUCH_MARKUP
from kg.documents.sheet import read_table
from kg.encodings import sheet_of, text_of
from kg.errors import ContentError, FileError, naming
from kg.files import extension, read_bytes, unpack
from kg.formats import xml
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.storage.journal.translations import Unit
from kg.tables.delimited import read_delimited
from kg.tables.table import ROWS_BEFORE_HEADER, Row

SOURCE, TARGET, CONCEPT = "source", "target", "concept"  # keys of an entry that are no language
_HEADINGS = {
    SOURCE: ("source", "sourcestring", "source string", "source text", "source term", "src", "original", "msgid"),
    TARGET: ("target", "targetstring", "target string", "target text", "target term", "tgt", "translation", "msgstr"),
    CONCEPT: ("iri", "curie", "concept id", "id"),
    "source language": ("sourcelang", "source lang", "source language"),
    "target language": ("targetlang", "target lang", "target language"),
}
_FILLING = ("term", "label", "text", "name", "sentence", "preflabel")  # beside the language in a heading
_NO_LANGUAGES = ("no", "pos", "ref", "nr", "sn", "new", "cat", "tag", "def", "ex")  # as headings
_FORMATTING = ("bpt", "ept", "it", "ut", "ph")  # TMX's elements for the codes of the original's format
_STATUSES = {"preferred": 0, "deprecated": None, "superseded": None, "notrecommended": None, "obsolete": None}

Entry = dict[str, list[str]]  # the texts in each language, the preferred one first


@dataclass(frozen=True)
class BilingualFile:
    """The aligned entries of a translation memory, glossary or message catalogue."""

    path: Path
    entries: list[Entry]  # which name the source language first, where the file has one

    @classmethod
    def read(cls, path: Path, progress: Progress = SILENT, encoding: str | None = None) -> "BilingualFile":
        kind, data = extension(path), unpack(read_bytes(path), path, MAX_UNPACKED_BYTES)
        with naming(path):
            if kind in (".tmx", ".tbx", ".xml"):
                entries = list(_from_xml(data))
            elif kind in (".po", ".mo"):
                entries = list(_from_catalogue(data if kind == ".mo" else text_of(data, path.name, encoding, progress)))
            elif kind in (".csv", ".tsv", ".xlsx", ".txt", ".tab"):
                entries = list(_from_table(sheet_of(data, path.name, kind, encoding, progress), kind))
            else:
                raise ContentError("the file must be TMX, TBX, PO, MO, or a table in CSV, TSV or xlsx.")
        if not entries:
            raise FileError(path, "it holds no translation.")
        return cls(path, entries)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(key for entry in self.entries for key in entry if key != CONCEPT))

    def pair(self, source: str | None, target: str | None) -> LanguagePair:
        """What the user leaves out is taken from the file, if only one language of it can be meant."""
        given, left = [tag_of(one) or one for one in (source, target) if one], list[str]()
        for tag in self.languages:
            if tag not in (SOURCE, TARGET) and not any(is_same_language(tag, other) for other in (*given, *left)):
                left.append(tag)
        if SOURCE in self.languages and not source and len(left) + bool(target) == 1 and TARGET not in self.languages:
            source = "en"  # gettext's messages are English by convention
        if len(left) != (not source) + (not target) and not (source and target):
            raise FileError(self.path, f"say which languages are meant, with --from and --to.{self._holding()}")
        return LanguagePair.of(source or left.pop(0), target or left.pop(0))

    def sides(self, pair: LanguagePair) -> list[tuple[list[str], list[str], Entry]]:
        """Each entry that has both languages, with its texts in them."""
        present = self.languages
        source, target = (_keys_for(language, present) for language in pair)
        if not (source or target):
            source, target = [SOURCE], [TARGET]
        spare = [key for key in (SOURCE, TARGET) if key in present]
        found = [
            (sources, targets, entry)
            for entry in self.entries
            if (sources := _first(entry, source or spare)) and (targets := _first(entry, target or spare))
        ]
        if not found:
            raise FileError(self.path, f"it holds no translation from {pair}.{self._holding()}")
        return found

    def units(self, pair: LanguagePair) -> list[Unit]:
        """For a translation memory, with each entry's preferred texts."""
        return [Unit(sources[0], targets[0], self.path.name) for sources, targets, _ in self.sides(pair)]

    def _holding(self) -> str:
        tags = [tag for tag in self.languages if tag not in (SOURCE, TARGET)]
        return f" It has: {', '.join(tags[:30])}." * bool(tags)


def _keys_for(language: str, present: list[str]) -> list[str]:
    return sorted((key for key in present if is_same_language(key, language)), key=lambda key: key != language)


def _first(entry: Entry, keys: list[str]) -> list[str]:
    return next((entry[key] for key in keys if entry.get(key)), [])


def _from_xml(data: bytes) -> Iterator[Entry]:
    if len(data) > MAX_MARKUP_BYTES:
        raise ContentError(TOO_MUCH_MARKUP)
    parts, main = xml.elements(data), ""
    if etree.QName(next(parts)).localname.lower() not in ("tmx", "martif", "tbx"):
        raise ContentError("this XML is neither TMX nor TBX.")
    for part in parts:
        main = main or tag_of(part.get("srclang", "")) or ""
        for unit in part.iter("{*}tu", "{*}termEntry", "{*}conceptEntry"):
            entry: Entry = defaultdict(list)
            for side in unit.iter("{*}tuv", "{*}langSet", "{*}langSec"):
                if tag := tag_of(side.get(xml.LANGUAGE) or side.get("lang") or ""):
                    entry[tag] += filter(None, (*map(_segment, side.iter("{*}seg")), *_terms(side)))
            entry[CONCEPT] = [target for link in unit.iterchildren("{*}xref") if (target := link.get("target"))]
            yield dict(sorted(entry.items(), key=lambda item: not (main and is_same_language(item[0], main))))


def _segment(element: etree._Element) -> str:
    """Without the original's formatting, but with its placeholders."""
    for code in list(element.iter(*(f"{{*}}{tag}" for tag in _FORMATTING))):
        text = _text(code)
        is_placeholder = etree.QName(code).localname == "ph" and any(m[0] == text for m in literals_in(text))
        del code[:]
        code.text = text * is_placeholder
    return _text(element)


def _terms(side: etree._Element) -> list[str]:
    ranked = []
    for term in side.iter("{*}term"):
        notes = normalise(" ".join(map(_text, term.itersiblings()))).replace("not ", "not")
        rank = next((rank for word, rank in _STATUSES.items() if f" {word}" in f" {notes}"), 1)
        ranked += [] if rank is None else [(rank, _text(term))]
    return [text for _, text in sorted(ranked, key=lambda one: one[0])]


def _text(element: etree._Element) -> str:
    return tidy("".join(map(str, element.itertext())))


def _from_catalogue(content: bytes | str) -> Iterator[Entry]:
    """An MO file, or the text of a PO file."""
    try:
        # A text without a line break, polib would take for the name of a file.
        catalogue = (
            polib.mofile(content) if isinstance(content, bytes) else polib.pofile(content + "\n", encoding="utf-8")
        )
    except (OSError, ValueError, struct.error) as error:
        raise ContentError(f"this is no gettext catalogue, or it is cut off or damaged ({error}).") from error
    source = tag_of(catalogue.metadata.get("X-Source-Language", "")) or SOURCE
    target = tag_of(catalogue.metadata.get("Language", "").partition("@")[0]) or TARGET
    for message in catalogue if isinstance(content, bytes) else catalogue.translated_entries():
        forms = [text for _, text in sorted(message.msgstr_plural.items())] or [message.msgstr]
        # With more than two forms, which one fits the plural depends on the number.
        for own, other in [(message.msgid, forms[0]), *[(message.msgid_plural, forms[-1])] * (len(forms) < 3)]:
            if tidy(own) and tidy(other):
                yield {source: [tidy(own)], target: [tidy(other)]}


def _from_table(content: bytes | str, kind: str) -> Iterator[Entry]:
    lack = "the table needs two columns, or headings that name its languages"
    if isinstance(content, bytes):
        table = read_table(content, kind, _suitability, lack)
    else:
        table = read_delimited(content, kind, _suitability, lack, _separator_without_header(content))
    columns, rows = _columns(table.header), list(table.rows.values())
    if not columns:
        columns = dict(zip((at for at, cell in enumerate(table.header) if cell), (SOURCE, TARGET), strict=True))
        rows.insert(0, table.header)
    for row in rows:
        entry: Entry = defaultdict(list)
        for at, key in columns.items():
            entry[key] += filter(None, [tidy(row[at])])
        for side in (SOURCE, TARGET):
            if tag := tag_of("".join(entry.pop(f"{side} language", []))):
                entry[tag] = entry.pop(side, [])
        yield dict(entry)


def _columns(header: Row) -> dict[int, str]:
    """What each column holds. Empty unless the row names at least two that hold text."""
    columns = {}
    for at, cell in enumerate(header[:200]):
        heading = normalise(cell[:60].replace("@", " "))
        tag = None if heading in _NO_LANGUAGES else tag_of(" ".join(w for w in heading.split() if w not in _FILLING))
        if key := next((key for key, headings in _HEADINGS.items() if heading in headings), tag):
            columns[at] = key
    return columns if len({key for key in columns.values() if key != CONCEPT and " " not in key}) > 1 else {}


def _suitability(row: Row) -> int:
    return 2 if _columns(row) else sum(map(bool, row)) == 2


def _separator_without_header(text: str) -> str:
    """The one that divides most rows in two, and none further. Nothing else tells it from a comma in the text."""
    lines = list(islice(filter(str.strip, io.StringIO(text, newline="")), 200))
    readings = {separator: list(csv.reader(lines, delimiter=separator)) for separator in "\t,;|"}
    if any(_columns(row) for rows in readings.values() for row in rows[:ROWS_BEFORE_HEADER]):
        return ""
    divided = {separator: [sum(map(bool, row)) for row in rows] for separator, rows in readings.items()}
    fitting = [separator for separator, widths in divided.items() if max(widths) == 2]
    # A sentence has a space after its comma, and a table none.
    return max(fitting, key=lambda one: (divided[one].count(2), -"".join(lines).count(f"{one} ")), default="")
