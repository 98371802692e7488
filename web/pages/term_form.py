"""The form for a whole term. Its rows arrive as lists side by side."""

from itertools import zip_longest

from pydantic import Field

from web.changes import Edit, NewRelation, NewSynonym, Texts


class TermForm(Edit):
    """A new concept as the page sends it."""

    synonym: Texts = Field([])
    synonym_scope: Texts = Field([])
    synonym_type: Texts = Field([])
    synonym_references: Texts = Field([])
    synonym_language: Texts = Field([])
    predicate: Texts = Field([])
    target: Texts = Field([])

    def edit(self) -> Edit:
        """Without the rows that were left empty."""
        columns = self.synonym, self.synonym_scope, self.synonym_type, self.synonym_references, self.synonym_language
        synonyms = [
            NewSynonym(text=text, scope=scope, type=kind, references=[cited], language=tag.strip())
            for text, scope, kind, cited, tag in zip_longest(*columns, fillvalue="")
            if text.strip() or cited.strip()
        ]
        edges = zip_longest(self.predicate, self.target, fillvalue="")
        relations = [NewRelation(relation=name, object=target) for name, target in edges if target.strip()]
        return self.model_copy(update={"synonyms": synonyms, "relations": relations})
