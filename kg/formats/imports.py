"""Finding the files that an ontology imports."""

import os
import re
import stat
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from http.client import HTTPException
from itertools import takewhile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from lxml import etree

from kg.errors import FileError, InputError
from kg.files import MAX_BYTES, extension, read_bytes
from kg.formats.closure import Closure
from kg.formats.id_ranges import find_id_policy
from kg.formats.project_checks import find_checks
from kg.formats.source import SourceFile
from kg.formats.syntaxes import EXTENSIONS, TABLES
from kg.model import vocabulary as v
from kg.model.axioms import instances
from kg.model.outline import ontology_iri

CATALOG = "catalog-v001.xml"
MAX_IMPORTS = 1000
FETCH_SECONDS = 600
_SILENCE_SECONDS = 30
_OPENING_BYTES = 1 << 16
# Their meaning is built in, or they only declare annotations.
_BUILT_IN = re.compile(
    r"(www\.)?w3\.org/(2004/02/skos/core|2008/05/skos(-xl)?|2009/08/skos-reference/skos.*|TR/skos-reference/skos.*"
    r"|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns|2002/07/owl|2001/XMLSchema|ns/shacl)"
    r"|purl\.org/dc/(terms|elements/1\.1|dcam|dcmitype)|(www\.)?dublincore\.org/.*|protege\.stanford\.edu/plugins/owl/dc/.*"
)
_ONTOLOGY_EXTENSIONS = [suffix for suffix, syntax in EXTENSIONS.items() if syntax not in TABLES]


def resolve(source: SourceFile, fetched: Mapping[str, SourceFile], *, fetch: bool, confined: bool = False) -> Closure:
    """`fetched` are earlier downloads, which stand in when the network may not be used.

    If it is `confined`, no catalog leads out of the source's folder.
    """
    source.check()
    folder = source.path.absolute().parent
    imports: dict[str, SourceFile] = {}
    missing: dict[str, str] = {}
    seen, waiting = _names(source), [source]
    while waiting:
        file = waiting.pop(0)
        for iri in (str(axiom.value) for axiom in file.parsed.axioms if axiom.predicate == v.IMPORTS):
            if _key(iri) in seen:
                continue
            seen.add(_key(iri))
            if len(imports) + len(missing) >= MAX_IMPORTS:
                raise FileError(source.path, f"it has more than the limit of {MAX_IMPORTS:,} imports.")
            try:
                folders = dict.fromkeys([folder, *([file.path.parent] if file.path.is_absolute() else [])])
                found = _local(iri, [folder] if confined else list(folders), source, folder if confined else None)
                if not found and _BUILT_IN.fullmatch(_key(iri)):
                    continue
                found = found or (_download(iri) if fetch else fetched.get(iri))
                if found is None:
                    raise InputError(f"it is not beside the source, and no {CATALOG} names a file for it that exists.")
                found.check()
            except InputError as error:
                missing[iri] = str(error)
                continue
            if all(found.digest != known.digest for known in (source, *imports.values())):
                seen |= _names(found)
                imports[iri] = found
                waiting.append(found)
    return Closure(source, imports, missing, find_id_policy(source), find_checks(folder, confined=confined))


def _key(iri: str) -> str:
    """An ontology's IRI, without what differs between its syntaxes and mirrors."""
    path = re.sub(r"^https?://", "", iri).rstrip("#/")
    return next((path.removesuffix(suffix) for suffix in _ONTOLOGY_EXTENSIONS if path.endswith(suffix)), path)


def _names(file: SourceFile) -> set[str]:
    axioms = file.parsed.axioms
    versions = (axiom.value for axiom in axioms if axiom.predicate == v.VERSION_IRI)
    return {_key(iri) for iri in (ontology_iri(axioms), *versions) if isinstance(iri, str)}


def _local(iri: str, folders: list[Path], source: SourceFile, fence: Path | None) -> SourceFile | None:
    catalogs = dict.fromkeys(
        above / CATALOG for folder in folders for above in ([folder] if fence else _upwards(folder))
    )
    listed = (path for catalog in catalogs for path in _catalog_entries(catalog, iri, set(), fence))
    if path := next(filter(Path.is_file, listed), None):
        return SourceFile.read(path)
    named = [path for folder in folders for path in _named_like(iri, folder) if not path.samefile(source.path)]
    others = [path for folder in folders for path in _mentioning(iri, folder) if not path.samefile(source.path)]
    for path in dict.fromkeys(named + others):
        file = SourceFile.read(path)
        with suppress(*(() if path in named else (InputError,))):
            # A file that merely has the right name must not be some other ontology.
            unnamed = not instances(file.parsed.axioms, v.ONTOLOGY) or ontology_iri(file.parsed.axioms) is None
            local = iri.startswith("file:") or any(name.endswith("/TEMP") for name in _names(file))
            if _key(iri) in _names(file) or (path in named and (unnamed or local or _same_name(iri, file))):
                return file
    return None


def _upwards(folder: Path) -> list[Path]:
    """Up to the repository's root. Outside any, a download has been unpacked, and two levels cover most layouts."""
    folders = [folder, *Path(os.path.normpath(folder)).parents]
    root = next((number for number, one in enumerate(folders) if (one / ".git").exists()), 2)
    # Anyone may put a file into a folder such as /tmp.
    return [folder, *takewhile(lambda one: not one.stat().st_mode & stat.S_ISVTX, folders[1 : root + 1])]


def _same_name(iri: str, file: SourceFile) -> bool:
    """A release and its mirror differ in their host or folder, but keep their publisher's or their file's name."""
    wanted = urlsplit(iri)
    own = urlsplit(ontology_iri(file.parsed.axioms) or "")
    return v.local_name(_key(iri)) == v.local_name(_key(own.path)) and (
        own.hostname == wanted.hostname or file.path.name == PurePosixPath(wanted.path).name
    )


def _catalog_entries(catalog: Path, iri: str, visited: set[Path], fence: Path | None) -> Iterator[Path]:
    if not catalog.is_file() or catalog.resolve() in visited or not (data := read_bytes(catalog)).strip():
        return
    visited.add(catalog.resolve())
    try:
        root = etree.fromstring(data)
    except etree.XMLSyntaxError as error:
        raise FileError(catalog, "the XML is cut off or malformed.", error.lineno) from error
    # As OASIS orders them: an exact name, the longest start, the longest end, the delegates, and further catalogs.
    found = [(one, one.get("uri", "")) for one in root.iter("{*}uri") if unquote(one.get("name", "")) == unquote(iri)]
    found += [
        (one, one.get("rewritePrefix", "") + iri.removeprefix(one.get("uriStartString", "")))
        for one in _longest_first(root.iter("{*}rewriteURI"), "uriStartString", iri.startswith)
    ]
    found += [(one, one.get("uri", "")) for one in _longest_first(root.iter("{*}uriSuffix"), "uriSuffix", iri.endswith)]
    further = (
        *_longest_first(root.iter("{*}delegateURI"), "uriStartString", iri.startswith),
        *root.iter("{*}nextCatalog"),
    )
    for entry, reference in (*found, *((one, one.get("catalog", "")) for one in further)):
        target = urlsplit(urljoin(urljoin(catalog.as_uri(), entry.base or ""), reference.replace("\\", "/")))
        path = Path(unquote(target.path))
        if target.scheme == "file" and (not fence or Path(os.path.normpath(path)).is_relative_to(fence)):
            yield from _catalog_entries(path, iri, visited, fence) if entry.get("catalog") else [path]


def _longest_first(entries: Iterable[etree._Element], key: str, fits: Callable[[str], bool]) -> list[etree._Element]:
    fitting = (entry for entry in entries if entry.get(key) and fits(entry.get(key, "")))
    return sorted(fitting, key=lambda entry: -len(entry.get(key, "")))


def _named_like(iri: str, folder: Path) -> Iterator[Path]:
    """For …/po/imports/ro.owl: po/imports/ro.owl, imports/ro.owl and ro.owl, in any syntax."""
    parts = [part for part in unquote(_key(iri)).split("/")[1:] if part not in ("", ".", "..")][-3:]
    stems = ["/".join(parts[start:]) for start in range(len(parts))] + [f"imports/{part}" for part in parts[-1:]]
    suffixes = dict.fromkeys([PurePosixPath(iri).suffix, *_ONTOLOGY_EXTENSIONS])
    for path in (folder / f"{stem}{suffix}{packed}" for stem in stems for suffix in suffixes for packed in ("", ".gz")):
        with suppress(OSError):  # a name that is too long
            if path.is_file():
                yield path


def _mentioning(iri: str, folder: Path) -> Iterator[Path]:
    """Files of any name that may have this IRI, as their opening tells."""
    for path in sorted([*folder.glob("*"), *folder.glob("imports/*")]):
        if extension(path) in _ONTOLOGY_EXTENSIONS and path.is_file():
            with suppress(OSError), path.open("rb") as stream:
                if _key(iri).encode() in stream.read(_OPENING_BYTES):
                    yield path


def _download(iri: str) -> SourceFile:
    if urlsplit(iri).scheme not in ("http", "https"):
        raise InputError("only http and https addresses are fetched.")
    accepted = "application/rdf+xml, text/turtle, application/owl+xml, text/owl-functional, */*;q=0.1"
    data, deadline = bytearray(), time.monotonic() + FETCH_SECONDS
    try:
        request = urllib.request.Request(iri, headers={"Accept": accepted, "User-Agent": "ontograft"})
        with urllib.request.urlopen(request, timeout=_SILENCE_SECONDS) as response:
            while chunk := response.read1(1 << 20):
                data += chunk
                if len(data) > MAX_BYTES or time.monotonic() > deadline:
                    raise InputError(f"fetching it passed the limit of 2 GiB or {FETCH_SECONDS} s.")
            if response.length:
                raise InputError("the download was cut off.")
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"fetching it failed: {getattr(error, 'reason', error)}.") from error
    return SourceFile(Path(v.local_name(iri)), bytes(data))
