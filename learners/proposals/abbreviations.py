"""Short forms that documents define for known concepts."""

from collections import defaultdict
from collections.abc import Iterator

from kg.model.proposal import Claim, Finding
from learners.extraction.corpus import Support
from learners.models.training import Models
from learners.proposals.signals import signals_of

# An author may coin a short form for one paper. Two letters stand for too many things to be sure of.
_COINED, _COINED_IF_SHORT = 0.7, 4.0


def from_short_forms(models: Models, language: str, since: int) -> Iterator[Finding]:
    corpus, owners = models.material.corpus, models.lexicon.ontology.owners
    for short, long_forms in corpus.short_forms.items():
        meanings: dict[str, list[Support]] = defaultdict(list)
        for key in sorted(long_forms.keys() & owners.keys()):
            meanings[owners[key]].append(long_forms[key])
        if (
            not meanings
            or short in models.material.known
            or not any(s.last_document >= since for s in long_forms.values())
        ):
            continue
        concept, supports = max(meanings.items(), key=lambda meaning: sum(s.documents for s in meaning[1]))
        documents, everywhere = (sum(s.documents for s in own) for own in (supports, long_forms.values()))
        established = documents / (documents + (_COINED if sum(map(str.isalnum, short)) > 2 else _COINED_IF_SHORT))
        share, claim = (documents + 0.5) / (everywhere + 0.5), Claim.of_synonym(concept, short, language)
        signals = signals_of(claim, "abbreviation", models.lexicon.graph, None, documents, share=share)
        yield Finding(
            claim,
            round(0.95 * established * share, 4),
            "abi" if models.synonyms else "wording",
            corpus.quotes(*supports),
            signals=signals | {f"letters:{min(len(short), 4)}": 1.0},
        )
