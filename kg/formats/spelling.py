"""How a file spells what its readers make uniform."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field

from kg.model import vocabulary as v
from kg.model.axioms import Text


@dataclass(frozen=True)
class Spelling:
    """How a writer spells IRIs, language tags, strings and blank nodes."""

    iris: Mapping[str, str] = field(default_factory=dict)  # from a repaired IRI to the file's own
    base: str = ""  # IRIs under it are written as relative ones
    tags: Mapping[str, str] = field(default_factory=dict)  # from a lower-case language tag
    typed: Set[str] = frozenset()  # the strings that are marked as xsd:string
    blank_node: Callable[[str], str] = str  # from a blank node, as it is read, to the label that is written

    def iri(self, iri: str) -> str:
        """An IRI or a blank node."""
        return self.blank_node(iri) if iri.startswith("_:") else self.iris.get(iri, iri).removeprefix(self.base)

    def text(self, text: Text) -> Text:
        if text.language:
            return text._replace(language=self.tags.get(text.language, text.language))
        return text._replace(datatype=v.XSD + "string") if not text.datatype and text.value in self.typed else text


UNIFORM = Spelling()
