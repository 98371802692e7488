"""The file of a new ontology, which has no concepts yet."""

import re
from pathlib import Path

from kg.errors import InputError
from kg.files import extension
from kg.formats.export import render
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.formats.syntaxes import EXTENSIONS, TABLES, Syntax
from kg.model import vocabulary as v
from kg.model.axioms import Delta
from kg.model.id_patterns import short_name
from kg.model.names import is_language_tag
from kg.model.profile import IRI_PATTERN, Dialect

_PREFIXES = {"owl": v.OWL, "rdfs": v.RDFS, "skos": v.SKOS, "dcterms": v.DCTERMS}
# An ontology without concepts shows its dialect by what it declares.
_BODIES = {
    Dialect.SKOS: "<{iri}> a skos:ConceptScheme ;\n    skos:prefLabel {title} .\n",
    Dialect.OWL: "<{iri}> a owl:Ontology ;\n    rdfs:label {title} .\n\nskos:definition a owl:AnnotationProperty .\n",
    Dialect.OBO: "<{iri}> a owl:Ontology ;\n    rdfs:label {title} .\n\n"
    f'<{v.OBO_DEFINITION}> a owl:AnnotationProperty ;\n    rdfs:label "definition" .\n',
}


def empty_ontology(file: Path, iri: str, dialect: str | None = None, language: str = "en") -> bytes:
    """In the syntax that the file's extension names. The dialect is OBO for an OBO file, and else OWL."""
    syntax = EXTENSIONS.get(extension(file))
    if syntax is None or syntax in TABLES or file.suffix.lower() == ".gz":
        raise InputError(f"The name “{file.name}” must end in a syntax for ontologies, such as .ttl, .owl or .obo.")
    if not re.fullmatch(IRI_PATTERN, iri) or not short_name(iri) or re.fullmatch(r"https?:/*", iri):
        raise InputError(f"“{iri}” is no IRI. Give one like https://example.org/instruments.")
    if not is_language_tag(language := language.lower()):
        raise InputError(f"“{language}” is no language tag. Use one like en, de or pt-BR.")
    if dialect and dialect.lower() not in set(Dialect):
        raise InputError(f"“{dialect}” is no dialect. Choose from: {', '.join(Dialect)}.")
    dialect = Dialect(dialect or (Dialect.OBO if syntax is Syntax.OBO else Dialect.OWL))
    if syntax is Syntax.OBO:
        if dialect is not Dialect.OBO or language != "en":
            raise InputError("An OBO file holds only the OBO dialect, in English. Choose a name that ends in .ttl.")
        own = re.fullmatch(rf"{re.escape(v.OBO)}([\w/-]+)\.owl", iri)
        return f"format-version: 1.2\nontology: {own[1] if own else iri}\n".encode()
    title = f'"{short_name(iri)}"' + f"@{language}" * (dialect is not Dialect.OBO or language != "en")
    prefixes = _PREFIXES if dialect is Dialect.OBO else {"": iri if iri[-1] in "/#" else f"{iri}#"} | _PREFIXES
    turtle = "".join(f"@prefix {name}: <{namespace}> .\n" for name, namespace in prefixes.items())
    turtle += "\n" + _BODIES[dialect].format(iri=iri, title=title)
    closure = resolve(SourceFile(file.with_suffix(".ttl"), turtle.encode()), {}, fetch=False)
    return render(closure, Delta(), syntax, closure.profile(), packed=False).data
