"""Short forms that documents define for known concepts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kg.curation.changes.additions import AddSynonym
from kg.model.change import Change
from kg.model.concept import SYNONYM
from kg.model.proposal import Finding
from learners.extraction.corpus import Support
from learners.names import key_of
from learners.proposals.signals import signals_of
from learners.proposals.source import LearningContext
from learners.worth.abbreviations import abbreviation_case, importance_of
from learners.worth.model import Question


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
        # A thesaurus also lists narrower terms and single bodies as a concept's names.
        is_exact = not context.style.is_thesaurus or key == key_of(context.ontology.label(owners[key]))
        if is_exact and not context.is_imported(owners[key]):
            senses[owners[key]].append(long_forms[key])
    if not senses:
        return None
    concept, supports = max(senses.items(), key=lambda sense: sum(support.documents for support in sense[1]))
    documents, in_all = (sum(support.documents for support in own) for own in (supports, long_forms.values()))
    share, claim = (documents + 0.5) / (in_all + 0.5), Change(AddSynonym(concept, short, context.style.language))
    case = abbreviation_case(short, context.ontology.label(concept), documents, context.corpus)
    [probability] = context.worth.probabilities(Question.ABBREVIATION, [case])
    signals = signals_of(claim, "abbreviation", context.ontology.graph, None, documents, share=share)
    return Finding(
        claim,
        round(importance_of(case) * probability, 4),
        "abi" if context.predictor.can_predict(SYNONYM) else "wording",
        context.corpus.quotes(*supports),
        signals=signals | {f"letters:{min(len(short), 4)}": 1.0},
    )
