"""Where new terms go among the ontology's concepts: under a parent, or beside a name as its synonym."""

from collections.abc import Callable, Mapping, Sequence

from kg.model.concept import IS_A, SYNONYM
from learners.models.placement import Placement
from learners.models.prediction import Attachment
from learners.proposals.new_term import NewTerm
from learners.proposals.source import LearningContext
from learners.worth.model import Case, Question, Signals
from learners.worth.places import OF_SYNONYMS, PlaceSignals

NEARLY = 0.75  # as likely: the share of the best option's probability with which a more specific one wins
_LIKELY, _PLAIN = 0.5, 0.8  # the latter is the sentence classifier's probability
_SMALL = 500  # concepts
_FALLBACK = 0.02  # the probability of the nearest concept as a parent, when nothing points to any


def place(terms: Sequence[NewTerm], context: LearningContext) -> None:
    """By the networks."""
    if context.ontology.names:
        texts, definitions = [term.text for term in terms], [next(iter(term.descriptions), "") for term in terms]
        for term, placement in zip(terms, context.predictor.place_terms(texts, definitions), strict=True):
            term.placement = placement


def attach(terms: Sequence[NewTerm], context: LearningContext) -> None:
    """Gives each placed term its possible parents and synonyms, as the shipped model judges them."""
    if not (placed := [(term, term.placement) for term in terms if term.placement]):
        return
    predictor = context.predictor
    places = PlaceSignals(predictor, context.corpus, context.is_imported, is_thesaurus=context.style.is_thesaurus)
    as_child = Question.PARENT if predictor.can_predict(IS_A) else Question.PARENT_BY_WORDING
    as_synonym = Question.SYNONYM if predictor.can_predict(SYNONYM) else Question.SYNONYM_BY_WORDING
    # Encoding all at once is much quicker than one by one.
    context.encoder.encode(
        [text for term in terms for text in (term.text, *term.descriptions[:1])], "Encoding definitions"
    )

    def ask(question: Question, relation: str, options: Callable[[NewTerm, Placement], Mapping[str, Signals]]) -> None:
        tracked = context.progress.track(placed, f"Weighing {'synonyms' if relation == SYNONYM else 'parents'}")
        asked = [
            (term, placement, *option) for term, placement in tracked for option in options(term, placement).items()
        ]
        cases = [Case(term.text, context.ontology.label(iri), signals, iri) for term, _, iri, signals in asked]
        for (term, placement, iri, _), probability in zip(
            asked, context.worth.probabilities(question, cases), strict=True
        ):
            term.attachments.append(Attachment(relation, iri, probability, placement.scope(iri)))

    ask(as_child, IS_A, lambda term, placement: places.parents(term.text, term.descriptions, placement))
    # A synonym is judged as a whole, so how the phrase is used counts too.
    ask(
        as_synonym,
        SYNONYM,
        lambda term, placement: {
            iri: signals | {name: term.signals.get(name, 0) for name in OF_SYNONYMS}
            for iri, signals in places.synonyms(term.text, term.descriptions, placement).items()
        },
    )
    for term, _ in placed:
        term.attachments = predictor.spelling_variant(term.text, lambda _: False) or term.attachments


def trust_genus(term: NewTerm, context: LearningContext) -> None:
    """A small ontology cannot teach the networks to read a definition. Then its genus decides."""
    ontology = context.ontology
    if len(ontology.names_of) < _SMALL and (key := term.stated_genus(ontology.owners)):
        genus, others = ontology.owners[key], []
        probability = term.sureness
        for one in term.attachments:
            if one[:2] == (IS_A, genus):
                probability = max(probability, one.probability)
            elif one.relation == IS_A and genus not in ontology.graph.above(one.concept):
                others.append(one._replace(probability=one.probability * (1 - term.sureness)))
            else:
                others.append(one)
        term.attachments = sorted([Attachment(IS_A, genus, probability), *others], key=lambda one: -one.probability)


def without_imported(terms: Sequence[NewTerm], context: LearningContext) -> list[NewTerm]:
    """Ranks each term's attachments. An import takes no synonym, and what it has is no new concept either."""
    kept = []
    for term in terms:
        ranked = sorted(term.attachments, key=lambda one: -term.probability(one))
        foreign = [one for one in ranked if one.relation == SYNONYM and context.is_imported(one.concept)]
        if not foreign or foreign[0].probability < min(_LIKELY, term.probability(ranked[0])):
            term.attachments = _most_specific_first([one for one in ranked if one not in foreign], context)
            kept.append(term)
    return kept


def _most_specific_first(ranked: list[Attachment], context: LearningContext) -> list[Attachment]:
    """Of two parents that are both likely to be true, the lower says more."""
    for one in ranked[1:] if ranked and ranked[0].relation == IS_A else ():
        is_rival = one.relation == IS_A and one.probability >= max(_LIKELY, NEARLY * ranked[0].probability)
        if is_rival and ranked[0].concept in context.ontology.graph.above(one.concept):
            ranked = [one, *(other for other in ranked if other is not one)]
    return ranked


def fall_back(terms: Sequence[NewTerm], context: LearningContext) -> None:
    """In a young ontology a term without a likely parent is a root. In another it goes under the nearest concept."""
    for term in terms:
        if context.ontology.is_young:
            # So few concepts give the other signals little to go by, and a plain statement decides.
            stated = context.corpus.relations_of(term.text)
            plain = [one for one in term.attachments if one[:2] in stated and stated[one[:2]].probability >= _PLAIN]
            best = term.attachments[0].probability if term.attachments else 0
            if plain and best < _LIKELY:
                others = [one for one in term.attachments if one is not plain[0]]
                term.attachments, best = [plain[0]._replace(probability=_LIKELY), *others], _LIKELY
            # A root is never false, but it is the less welcome the likelier a parent is.
            root = Attachment(IS_A, "", 1 - best / 2 if best < _LIKELY else 1 - best)
            term.attachments.insert(0 if best < _LIKELY else 1, root)
        elif term.placement and not term.attachments:
            term.attachments = [Attachment(IS_A, term.placement.nearest, _FALLBACK)]
