"""Short forms that documents define for known concepts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log, log1p

from kg.curation.changes.additions import AddSynonym
from kg.model.change import Change
from kg.model.concept import SYNONYM
from kg.model.proposal import Finding
from learners.extraction.corpus import Support
from learners.names import key_of, words_of
from learners.proposals.signals import signals_of
from learners.proposals.source import LearningContext
from learners.worth.model import Case, Question, Signals


class AbbreviationSource:
    """Proposes an abbreviation as a synonym of the concept that most documents define it as."""

    def findings(self, context: LearningContext) -> Iterator[Finding]:
        for short, long_forms in context.corpus.short_forms.items():
            is_new = any(support.last_document >= context.first_new_document for support in long_forms.values())
            if is_new and short not in context.known_names and (finding := _finding(short, long_forms, context)):
                yield finding


def _finding(short: str, long_forms: Mapping[str, Support], context: LearningContext) -> Finding | None:
    owners = context.ontology.owners
    senses: dict[str, list[Support]] = defaultdict(list)
    for key in sorted(long_forms.keys() & owners.keys()):
        senses[owners[key]].append(long_forms[key])
    senses = {iri: own for iri, own in senses.items() if not context.is_imported(iri)}
    if not senses:
        return None
    concept, supports = max(senses.items(), key=lambda sense: sum(support.documents for support in sense[1]))
    documents, in_all = (sum(support.documents for support in own) for own in (supports, long_forms.values()))
    share, claim = (documents + 0.5) / (in_all + 0.5), Change(AddSynonym(concept, short, context.style.language))
    label, letters = context.ontology.label(concept), sum(map(str.isalnum, short))
    term = context.corpus.terms.get(key_of(short))
    measures: Signals = {
        "documents": log(documents),
        "share": share,
        "two letters": letters < 3,
        "initials": short.lower() == "".join(word[0] for word in words_of(label)),
        "of the label": key_of(label) in long_forms,
        "small letters": short != short.upper(),
        "documents that use it": log1p(term.support.documents if term else 0),
    }
    [probability] = context.worth.probabilities(Question.ABBREVIATION, [Case(short, label, measures)])
    signals = signals_of(claim, "abbreviation", context.ontology.graph, None, documents, share=share)
    return Finding(
        claim,
        round(probability, 4),
        "abi" if context.predictor.can_predict(SYNONYM) else "wording",
        context.corpus.quotes(*supports),
        signals=signals | {f"letters:{min(len(short), 4)}": 1.0},
    )
