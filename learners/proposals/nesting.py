"""New terms among themselves: variants become one term, and a term may go under another that is only proposed."""

from collections.abc import Mapping, Sequence

from kg.model.change import placeholder
from kg.model.concept import IS_A
from learners.models.prediction import Attachment
from learners.names import bag_of, key_of
from learners.proposals.attaching import NEARLY
from learners.proposals.new_term import NewTerm
from learners.proposals.source import LearningContext
from learners.worth.kinship import OF_PARENTS, nesting_cases, variant_cases
from learners.worth.model import Question

_LIKELY, _SURE = 0.5, 0.7


def without_variants(terms: Sequence[NewTerm], context: LearningContext) -> list[NewTerm]:
    """Of terms that mean the same, the worthiest remains. It has the others as synonyms, if that is sure enough."""
    ranked = sorted((term for term in terms if term.is_concept or not term.attachments), key=lambda term: -term.worth)
    if not ranked:
        return list(terms)
    cases = list(variant_cases([term.text for term in ranked], context.known_names, context.corpus, context.encoder))
    by_text, merged = {term.text: term for term in ranked}, set[str]()
    # Where an author says outright that two names are one, two concepts would be the worse mistake.
    probabilities = context.worth.probabilities(Question.VARIANT, cases)
    judged = [
        (case, max(p, _SURE * case.signals["explicit alias"])) for case, p in zip(cases, probabilities, strict=True)
    ]
    for (one, other, *_), probability in sorted(judged, key=lambda found: -by_text[found[0].subject].worth):
        term, variant = by_text[one], by_text.get(other)
        if probability >= _LIKELY and merged.isdisjoint((one, other)):
            merged.add(other)
            name = variant.label if variant else context.style.name(other)
            if probability >= _SURE and key_of(name) not in map(key_of, term.synonyms):
                term.synonyms.append(name)
            if variant and not term.definition:
                term.definition, term.references = variant.definition, variant.references
                term.evidence, term.sureness = term.evidence + variant.evidence, variant.sureness
    return [term for term in terms if term.text not in merged]


class Nesting:
    """Puts terms under other new terms, or under concepts that wait in the queue."""

    def __init__(self, terms: Sequence[NewTerm], context: LearningContext) -> None:
        self._context, self._is_young = context, context.ontology.is_young
        self._pending = {key_of(one.claim.text): one for one in context.pending}
        awaited = {one.claim.object for one in context.pending}
        for term in terms:  # what a pending proposal goes under must stay a concept
            if (queued := self._pending.get(key_of(term.text))) and queued.claim.edge.subject in awaited:
                term.attachments = [one for one in term.attachments if one.relation == IS_A]
        self._terms = {key_of(term.text): term for term in terms}
        by_placeholder = {one.claim.edge.subject: key for key, one in self._pending.items()}
        self._parents = {
            key: by_placeholder[one.claim.object]
            for key, one in self._pending.items()
            if one.claim.object in by_placeholder
        }

    def nest(self) -> None:
        options = self._options()
        # A short name is mostly the broader one, and its own place bears on those below it.
        for key, term in sorted(self._terms.items(), key=lambda item: (len(item[0].split()), -item[1].worth)):
            parents = {
                self._attachment(parent, p): parent
                for parent, p in options.get(key, ())
                if key not in self._line(parent)
            }
            best = self._best(term, parents)
            others = [*term.attachments, *(one for one in parents if one != best)]
            if best is None:
                term.attachments = others
                continue
            self._parents[key], term.parent = parents[best], self._terms.get(parents[best])
            # Should the parent be rejected, the term can go where that would have gone.
            above = term.parent.attachments[:1] if term.parent else []
            above = [
                one._replace(probability=best.probability) for one in above if one[:2] not in (o[:2] for o in others)
            ]
            term.attachments = [best, *others, *above]

    def _best(self, term: NewTerm, parents: Mapping[Attachment, str]) -> Attachment | None:
        """Of the options that are nearly as likely as the likeliest, the one that shares most words with the term."""
        label, words = self._context.ontology.label, bag_of(term.text)
        names = {one: label(one.concept) for one in term.attachments[:1]} | dict(parents)
        least = NEARLY * max(map(term.probability, names), default=0)
        likely = [
            one
            for one in names
            if term.probability(one) >= least and (one.probability >= _LIKELY or not self._is_young)
        ]
        best = max(
            likely, key=lambda one: (len(bag_of(names[one]) & words), one in parents, one.probability), default=None
        )
        return best if best in parents else None

    def _options(self) -> dict[str, list[tuple[str, float]]]:
        context = self._context
        concepts = {key: term for key, term in self._terms.items() if term.is_concept or not term.attachments}
        others = {key: one.claim.text for key, one in self._pending.items() if key not in self._terms}
        others |= {key: term.text for key, term in concepts.items()}
        cases = []
        for term in self._terms.values():
            for case in nesting_cases(term.text, term.descriptions, others, context.corpus, context.encoder):
                signals = parent.signals if (parent := concepts.get(key_of(case.object))) else {}
                if signals.get("adjectival", 0) > 1 / 2 and not (signals.get("introduced") or case.signals["ending"]):
                    continue  # the "strong sail" of "a trysail is a strong sail"
                cases.append(
                    case._replace(
                        signals=case.signals | {f"parent: {name}": signals.get(name, 0) for name in OF_PARENTS}
                    )
                )
        options: dict[str, list[tuple[str, float]]] = {}
        for case, probability in zip(cases, context.worth.probabilities(Question.NESTING, cases), strict=True):
            key, above = key_of(case.subject), key_of(case.object)
            # Where the documents define both, a term is what its definition says as surely as that is true.
            is_defined = concepts[above].definition if above in concepts else self._pending[above].claim.definition
            is_genus = is_defined and self._terms[key].stated_genus(others) == above
            options.setdefault(key, []).append((above, max(probability, self._terms[key].sureness * bool(is_genus))))
        return options

    def _attachment(self, parent: str, probability: float) -> Attachment:
        """Accepting a child takes its parent along, so the parent's place must be right too."""
        term, queued = self._terms.get(parent), self._pending.get(parent)
        place = term.attachments[0].probability if term and term.attachments else queued.confidence if queued else 0
        name = (
            queued.claim.edge.subject
            if queued
            else placeholder(self._terms[parent].label, self._context.style.language)
        )
        # A genus such as "small drum" may be true, and yet no term.
        return Attachment(IS_A, name, min(probability, term.belongs if term else 1) * (1 if self._is_young else place))

    def _line(self, key: str) -> list[str]:
        """The term, and the proposed ones above it."""
        line = [key]
        while (parent := self._parents.get(line[-1])) and parent not in line:
            line.append(parent)
        return line
