"""What reference managers export: RIS, Web of Science, BibTeX, EndNote and CSL JSON. A record is a document."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from typing import Any, NamedTuple

from kg.documents.citation import citation_of, doi_in
from kg.documents.document import Document
from kg.documents.markup import Element
from kg.documents.prose import Paragraph, compose, legible, one_line, superscript
from kg.errors import ContentError

_RIS_START = re.compile(r"^TY {1,2}- ", re.MULTILINE)
_TAG_DASH = re.compile(r"^([A-Z][A-Z0-9] {1,2})[–—](?= |$)", re.MULTILINE)  # as a word processor leaves it
_PUBMED_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|^\s*PMID:? *)(\d+)", re.MULTILINE)
_TAG = r"""</?(?:jats:)?(?:{})(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))*\s*/?>"""
_BLOCK = re.compile(_TAG.format(r"p|br|div|h\d|sec|title|list|list-item|li"), re.IGNORECASE)
_INLINE = re.compile(_TAG.format(r"i|b|u|em|strong|su[bp]|inf|scp|span|(?<=:)[\w-]+"), re.IGNORECASE)
_RAISED = re.compile(r"<(?:jats:)?sup>([^<>]*)</(?:jats:)?sup>", re.IGNORECASE)
_OPENING = 2000  # characters, in which a file's first record starts


class Record(NamedTuple):
    """The fields of one reference that make a document."""

    title: str = ""
    abstract: str = ""
    doi: str = ""
    pmid: str = ""
    elsewhere: str = ""  # its links and notes, which may give those two

    def document(self, name: str) -> Document:
        pmid = self.pmid or next(iter(_PUBMED_LINK.findall(self.elsewhere)), "")
        citations = [citation_of("pmid", pmid), citation_of("doi", self.doi) or doi_in(self.elsewhere)]
        title, abstract = map(_without_tags, (self.title, self.abstract))
        return compose(name, [Paragraph(one_line(part)) for part in re.split(r"\n\s*\n", abstract)], title, citations)


def _without_tags(text: str) -> str:
    text = _RAISED.sub(lambda raised: superscript(text[max(0, raised.start() - 20) : raised.start()], raised[1]), text)
    return unescape(_INLINE.sub("", _BLOCK.sub("\n\n", text)))


def documents_of(records: Iterable[Record], name: str) -> Iterator[Document]:
    return (record.document(f"{name}, record {number}") for number, record in enumerate(records, 1))


def reader_for(text: str) -> Callable[[str], Iterator[Record]] | None:
    """By the content, since databases save all of these as .txt too."""
    opening = "\t".join(map(legible, text[:_OPENING].split("\t")))
    signs = {
        r"\A(?:.{0,200}\n){0,12}TY {1,2}- \w+ *\n[A-Z][A-Z0-9] {1,2}- ": _ris,
        r"\A\s*(?:FN .*\nVR .*\n\s*)?PT [A-Z] *\n[A-Z]{2} ": _web_of_science,
        r"\APT\t(?:\w\w\t)*TI\t": _web_of_science_table,
        r"\A\s*%0 .*\n%\S ": _endnote,
        r"\A(?:\s*%.*\n|.{0,60}\n){0,20}?\s*@[A-Za-z]+ ?[{(]\s*[^\s,=]*\s*[,=]": read_bibtex,
    }
    return next((read for sign, read in signs.items() if re.search(sign, opening)), None)


def _ris(text: str) -> Iterator[Record]:
    import rispy

    # Exporters wrap long values, and differ in the spaces of a tag. rispy takes every line for a tag.
    for record in _RIS_START.split(_TAG_DASH.sub(r"\1-", legible(text)))[1:]:
        lines = re.sub(r"\n(?![A-Z][A-Z0-9] {1,2}-(?: |$))", " ", record, flags=re.MULTILINE)
        lines = re.sub(r"(?m)^(\w\w) {1,2}- ?", r"\1  - ", lines).partition("\nER  -")[0]
        for entry in rispy.loads(f"TY  - {lines}\nER  - \n", enforce_list_tags=False):

            def get(*keys: str, entry: dict[str, object] = entry) -> str:
                found = next((entry[key] for key in keys if entry.get(key)), "")
                return "\n\n".join(found) if isinstance(found, list) else str(found)

            from_pubmed = re.search("(?i)pubmed|medline|nlm", get("name_of_database") + get("database_provider"))
            links = f"{get('urls')}\n{get('notes')}"
            pmid = get("accession_number") if from_pubmed else ""
            yield Record(
                get("title", "primary_title", "short_title"), get("abstract", "notes_abstract"), get("doi"), pmid, links
            )


def _web_of_science(text: str) -> Iterator[Record]:
    import rispy

    mapping = {"PT": "type", "TI": "title", "AB": "abstract", "DI": "doi", "PM": "pmid", "ER": "end", "UK": "unknown"}
    lines = re.sub(r"\n +", " ", legible(text).rstrip().removesuffix("EF").rstrip().removesuffix("\nER")) + "\nER\n"
    for entry in rispy.loads(lines, implementation=rispy.WokParser, mapping=mapping, skip_unknown_tags=True):
        yield Record(*(entry.get(key, "") for key in Record._fields))


def _web_of_science_table(text: str) -> Iterator[Record]:
    header, *rows = (line.split("\t") for line in re.split(r"[\r\n]+", text.strip()))  # it quotes nothing
    for fields in (dict(zip(header, row, strict=False)) for row in rows):
        yield Record(*(fields.get(tag, "") for tag in ("TI", "AB", "DI", "PM")))


def _endnote(text: str) -> Iterator[Record]:
    for record in re.split(r"(?m)^%0 ", legible(text))[1:]:
        fields = dict(re.findall(r"(?ms)^%(\S) (.*?)(?=^%\S |\Z)", record))
        yield Record(*(fields.get(tag, "") for tag in "TXR"))._replace(elsewhere=fields.get("U", ""))


def _latex_decoder() -> Any:
    """pylatexenc writes more symbols than it reads, and would drop those, such as `\\textless`."""
    from pylatexenc import latex2text, latexencode

    symbols = {macro[1:]: chr(code) for code, macro in latexencode.get_builtin_uni2latex_dict().items()}
    symbols |= {"textless": "<", "textgreater": ">", "textbar": "|", "textquotedbl": '"', "textunderscore": "_"}
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, sign) for name, sign in symbols.items() if name.isalpha()]
    context.add_context_category("symbols", macros=macros)
    return latex2text.LatexNodes2Text(context)


def read_bibtex(text: str) -> Iterator[Record]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # what it warns of is raised below
    decoder = _latex_decoder()

    def decoded(value: str) -> str:
        """Abstracts are pasted in, with signs that LaTeX would take for a comment or a column."""
        value = re.sub(r"\{\\\$\}\\backslash(\w+)\{\\\$\}", r"$\\\1$", value)  # Mendeley escapes formulas
        signs = "%&#" + "$" * (
            len(re.findall(r"(?<!\\)\$", value)) % 2 or bool(re.search(r"\$ ?\d[^$\\]* [a-z]{3}", value))
        )
        escaped = re.sub(rf"(?<!\\)[{signs}]", r"\\\g<0>", re.sub(r"~(?= ?\d)(?<!\w~)", "∼", value))
        return str(decoder.latex_to_text(escaped)) if re.search(r"[\\{$~]|--", value) else value

    for block in parse_string(legible(text)).blocks:
        # A key or a field that comes twice harms nothing here.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            raise ContentError("this BibTeX entry is cut off, or its braces do not match.", (block.start_line or 0) + 1)
        if isinstance(entry, Entry):
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            fields = {
                key: re.sub(r'(?s)\A"(.*)"\Z', r"\1", value) if entry is not block else value
                for key, value in fields.items()
            }
            plain = {key: re.sub(r"[\\{}]", "", value) for key, value in fields.items()}
            pmid = (
                plain.get("eprint", "")
                if plain.get("eprinttype", "").lower() in ("pubmed", "pmid")
                else plain.get("pmid", "")
            )
            links = "\n".join(plain.get(key, "") for key in ("url", "note"))
            title, abstract = (decoded(fields.get(key, "")) for key in ("title", "abstract"))
            yield Record(title, abstract, plain.get("doi", ""), pmid, links)


def read_csl(text: str) -> Iterator[Record]:
    try:
        items = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise ContentError("the JSON is cut off or malformed.", getattr(error, "lineno", None)) from error
    items = items.get("items", [items]) if isinstance(items, dict) else items
    if (
        not isinstance(items, list)
        or not all(isinstance(item, dict) for item in items)
        or not any("title" in one for one in items)
    ):
        raise ContentError("JSON documents must be a list of references in CSL JSON, or else JSON Lines as .jsonl.")
    for item in items:
        keys = (("title",), ("abstract", "abstractNote"), ("DOI", "doi"), ("PMID",), ("note", "extra", "URL"))
        yield Record(*("\n".join(str(item[key]) for key in some if item.get(key)) for some in keys))


def read_endnote_xml(record: Element, name: str) -> Document:
    paths = ("titles/title", "abstract", "electronic-resource-num", "accession-num", "urls")
    title, abstract, doi, number, links = (
        "".join(map(str, part.itertext())) if (part := record.find(path)) is not None else "" for path in paths
    )
    from_pubmed = re.search(
        "(?i)pubmed|medline|nlm",
        "".join(
            text
            for one in record.iter("remote-database-name", "remote-database-provider")
            for text in map(str, one.itertext())
        ),
    )
    return Record(title, abstract, doi, number if from_pubmed else "", links).document(name)
