"""What an expression or a relation may name: concepts, other ontologies' terms, properties and individuals."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from kg.errors import InputError, NotFoundError
from kg.formats.manchester.writer import ManchesterWriter, quoted
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.change import is_placeholder
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.names import normalise, words_of_identifier
from kg.model.profile import IRI_PATTERN, Dialect
from kg.storage.derived.index import Index

_CURIE = re.compile(r"([A-Za-z][\w.-]*):([\w.-]+)", re.ASCII)
_OBO_ID = re.compile(r"([A-Za-z]+)[:_]([A-Z]*[0-9]+)")
_BUILT_IN = {"thing": v.THING, "owl:thing": v.THING, "nothing": v.NOTHING, "owl:nothing": v.NOTHING}


class Entities:
    """From typed names to IRIs, and back."""

    def __init__(self, concepts: Concepts, index: Index, declared_properties: Collection[str] = ()) -> None:
        self._concepts = concepts
        self._index, self._db = index, index.db
        self._declared = declared_properties
        self.manchester = ManchesterWriter(self.name)

    def name(self, iri: str) -> str:
        """As an expression has it: the label if that is its alone, and else the identifier."""
        concepts = self._concepts
        label = concepts.property_label(iri) or concepts.label(iri)
        if (
            iri == concepts.profile.part_of
            and label in (v.local_name(iri), concepts.prefixes.shorten(iri))
            and iri.startswith(v.OBO)
        ):
            return "'part of'"
        is_shared = iri in concepts and {n.concept for n in concepts.named(label) if n[1::2] == (label, "label")} - {
            iri
        }
        if label != (curie := concepts.prefixes.shorten(iri)) and not is_shared and not _OBO_ID.fullmatch(label):
            return quoted(label)
        if _CURIE.fullmatch(curie.replace(":", "x:", curie.startswith(":"))):
            return curie
        with suppress(InputError):  # where the file has no prefix for its own terms
            local = v.local_name(iri)
            if local.isidentifier() and iri == (
                concepts.resolve(local) if iri in concepts else self.of_individual(local)
            ):
                return quoted(local)
        return f"<{iri}>"

    def is_foreign(self, iri: str) -> bool:
        """Whether it would be another ontology's term, which no import holds."""
        profile = self._concepts.profile
        is_ours = iri.startswith((profile.id_prefix, *v.BUILT_IN)) or is_placeholder(iri) or iri in self._concepts
        return (
            not is_ours
            and profile.dialect is not Dialect.SKOS
            and iri not in self._declared
            and not self._concepts.property_label(iri)
        )

    def of_class(self, name: str) -> str:
        try:
            return self._concepts.resolve(name)
        except NotFoundError as error:
            if iri := _BUILT_IN.get(name.lower()) or self._foreign(name.strip()):
                return iri
            try:
                self.of_property(name, has_data=False)
            except InputError:
                with suppress(InputError):
                    if self._db.value("SELECT 1 FROM others WHERE iri = ?", self.of_individual(name)):
                        error.args = (f"“{name}” is an individual. In an expression, put “value” before it.",)
                raise error from None
            raise NotFoundError(
                f"“{name}” is a relation. In an expression, follow it with “some” and a concept."
            ) from None

    def of_property(self, name: str, *, has_data: bool) -> str:
        concepts = self._concepts
        if has_data:
            if found := self._among(name, (iri for iri in sorted(self._declared) if not concepts.property_label(iri))):
                return found
            raise NotFoundError(f"There is no data property “{name}”.")
        try:
            relation = concepts.resolve_relation(name.strip("<>"))
        except NotFoundError:
            choices = ", ".join(sorted(concepts.properties().values())[:20]) or "none"
            raise NotFoundError(f"There is no relation “{name}”. The ontology's are: {choices}.") from None
        if relation in (IS_A, RELATED_TO, SYNONYM):
            if own := self._among(name, concepts.properties()):
                return own
            raise InputError(f"“{name}” is no property of this ontology, so an expression cannot use it.")
        return concepts.profile.part_of if relation == PART_OF else relation

    def of_individual(self, name: str) -> str:
        labelled = self._db.column("SELECT iri FROM others WHERE label = ? COLLATE NOCASE", name)
        local = self._concepts.profile.id_prefix + name.strip()
        own = local if self._index.has_identifier(local) else ""
        if (iri := min(labelled, default="") or own or self._identified(name.strip())) and iri in self._concepts:
            raise InputError(f"“{name}” is a class. In an expression, put “some” or “only” before it.")
        if iri:
            return iri
        raise NotFoundError(f"No individual has the label “{name}”. Give its CURIE or IRI.")

    def _among(self, name: str, iris: Iterable[str]) -> str | None:
        concepts = self._concepts
        for iri in iris:
            spellings = (concepts.property_label(iri) or concepts.label(iri), words_of_identifier(v.local_name(iri)))
            if iri == concepts.prefixes.expand(name.strip("<>")) or normalise(name) in map(
                normalise, (*spellings, v.local_name(iri))
            ):
                return iri
        return None

    def _identified(self, name: str) -> str | None:
        prefixes, name = self._concepts.prefixes, name.removeprefix("<").removesuffix(">")
        is_declared = ":" in name and prefixes.namespace(name.partition(":")[0]) is not None
        is_whole = name.startswith(("http://", "https://", "urn:", "file:"))
        return iri if (is_declared or is_whole) and re.fullmatch(IRI_PATTERN, iri := prefixes.expand(name)) else None

    def _foreign(self, name: str) -> str | None:
        iri, match = self._identified(name), _OBO_ID.fullmatch(name)
        # An OBO project may have declared `uberon:` for something else than Uberon's terms.
        if match and (not iri or iri.startswith(v.OBO)):
            space, local = match.groups()
            pattern = f"{v.OBO}{space}\\_%"
            query = (
                "SELECT object FROM edges WHERE object BETWEEN ?1 AND ?1 || '~' AND object LIKE ?2 ESCAPE '\\' LIMIT 1"
            )
            model = self._db.value(query, v.OBO + space + "_", pattern) or self._db.value(query, v.OBO, pattern)
            if model:
                space, _, known = model.removeprefix(v.OBO).rpartition("_")
                if known.startswith("0") and len(known) != len(local):
                    raise InputError(f"“{name}” does not look like {space}:{known}. Check its digits.")
            if model or (not iri and self._concepts.profile.dialect is Dialect.OBO and space[0].isupper()):
                iri = f"{v.OBO}{space}_{local}"
        return iri if iri and self.is_foreign(iri) else None
