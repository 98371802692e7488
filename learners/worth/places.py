"""A term's possible parents and synonyms among the ontology's concepts, with the signals for each."""

from collections.abc import Sequence
from math import log, log1p

from rapidfuzz import fuzz

from kg.lookup.annotation.words import is_acronym
from kg.model.concept import IS_A, PART_OF, SYNONYM
from learners.extraction.corpus import Corpus
from learners.extraction.introductions import has_naming_verb
from learners.features.heads import HeadWords
from learners.genus import genus_of, names_in
from learners.ml.arrays import Floats, row_of
from learners.models.placement import Placement
from learners.models.prediction import IsImported, Predictor, can_be_kind_of
from learners.names import bag_of, contradicts, head_and_modifier, head_of, key_of, words_of
from learners.worth.model import Signals, log_odds

# Of a term's own signals, those that bear on it as a synonym.
OF_SYNONYMS = (
    "uses up to 10",
    "whole",
    "capitalised",
    "adjectival",
    "participial",
    "with_of",
    "one word",
    "introduced",
    "like the names",
    "inside another",
    "head is an adjective",
    "nounless",
    "joined",
    "head of no name",
    "known with its head",
    "unlike the names",
    "known with its modifier",
    "nearest labels are imported",
    "common adjective",
    "rarity of the word",
)
_BY_NETWORK, _BY_SENTENCES = 4, 2  # options from each
_MIN_PARENT, _MIN_SYNONYM = 0.015, 0.1  # by the networks


def wording_signals(one: str, other: str) -> Signals:
    """Of whether two names mean the same."""
    ours, theirs = bag_of(one), bag_of(other)
    return {
        "same head": head_of(one) == head_of(other),
        "adds words": ours > theirs,
        "lacks words": ours < theirs,
        "one word differs": len(ours) > 1 and len(ours - theirs) == len(theirs - ours) == 1,
        "no word shared": ours.isdisjoint(theirs),
        "same roots": {word[:5] for word in ours} == {word[:5] for word in theirs},
        "letters": fuzz.ratio(one.lower().replace(" ", ""), other.lower().replace(" ", "")) / 100,
        "acronym": any(map(is_acronym, (one, other))),
        "difference in length": abs(len(ours) - len(theirs)),
    }


class PlaceSignals:
    """Gathers the concepts that the networks, the wording or the documents point to."""

    def __init__(self, predictor: Predictor, corpus: Corpus, is_imported: IsImported, *, is_thesaurus: bool) -> None:
        self._index, self._corpus, self._is_imported = predictor.index, corpus, is_imported
        self._ontology, self._graph = predictor.index.ontology, predictor.index.graph
        self._heads, self._is_thesaurus = HeadWords(self._ontology), is_thesaurus

    def parents(self, text: str, definitions: Sequence[str], placement: Placement) -> dict[str, Signals]:
        ontology, graph = self._ontology, self._graph
        stated, suffix = self._stated(text, IS_A), self._heads.suffix_concept(text)
        genera = self._genera(definitions)
        network = placement.probabilities[IS_A]
        options = [iri for iri, probability in placement.ranked(IS_A)[:_BY_NETWORK] if probability >= _MIN_PARENT]
        options += [*filter(None, [suffix]), *list(genera)[:_BY_SENTENCES], *list(stated)[:_BY_SENTENCES]]
        options = [iri for iri in dict.fromkeys(options) if can_be_kind_of(text, ontology.label(iri))]
        definition = next(iter(definitions), "")
        vectors = self._index.encoder.encode([text, genus_of(definition) or "-", definition or "-"], "Encoding terms")
        around = self._corpus.cooccurrences_of(text)
        above = {iri: set(graph.above(iri)) for iri in {*options, *network}}
        found = {}
        for iri in options:
            is_suffix = iri == suffix
            signals = self._of_concept(iri, text, vectors, is_defined=bool(definition))
            children = [graph.iris[child] for child in row_of(graph.sources[IS_A], graph.numbers[iri])]
            signals |= {
                "Re-DDBN: odds": log_odds(network.get(iri, 0)),
                "Re-DDBN: probability": network.get(iri, 0),
                "Re-DDBN: first": network.get(iri, 0) == max(network.values(), default=1),
                "Re-DDBN: below": sum(p for other, p in network.items() if iri in above[other]),
                "Re-DDBN: above": sum(p for other, p in network.items() if other in above[iri]),
                "Re-DDBN: whole": placement.probabilities[PART_OF].get(iri, 0),
                "ABI: same": placement.probabilities[SYNONYM].get(iri, 0),
                "ending": is_suffix,
                "ending, as reliable as here": is_suffix * self._heads.reliability,
                "ending of one word": is_suffix and len(words_of(ontology.label(iri))) == 1,
                "ending in a synonym": is_suffix and not bag_of(ontology.label(iri)) < bag_of(text),
                "ending in a broad name": is_suffix * signals["descendants"],
                "below the ending": suffix in above[iri],
                "above the ending": suffix in above and iri in above[suffix],
                "beside the ending": bool(suffix) and not is_suffix,
                "genus": genera.get(iri, 0),
                "below the genus": not above[iri].isdisjoint(genera),
                "stated": stated.get(iri, 0),
                "stated as its genus": stated.get(iri, 0) * genera.get(iri, 0),
                "below the stated": not above[iri].isdisjoint(stated),
                "same sentences": log1p(around.get("sentence", {}).get(iri, 0)),
                "same lists": iri in around.get("list", {}),
                "listed with its children": not around.get("list", {}).keys().isdisjoint(children),
                "children in its sentences": log1p(len(around.get("sentence", {}).keys() & children)),
            }
            found[iri] = signals
        closest = max((signals["cosine"] for signals in found.values()), default=0)
        return {
            iri: signals | {"cosine, behind the best": closest - signals["cosine"]} for iri, signals in found.items()
        }

    def synonyms(self, text: str, definitions: Sequence[str], placement: Placement) -> dict[str, Signals]:
        ontology, stated, term = self._ontology, self._stated(text, SYNONYM), self._corpus.terms.get(key_of(text))
        given = [(ontology.owners.get(key_of(found.alias)), at) for found, at in (term.introductions if term else ())]
        aliases = {iri for iri, _ in given if iri}
        called = {iri for iri, at in given if iri and has_naming_verb(self._corpus.quote(at).quote)}
        options = [iri for iri, probability in placement.ranked(SYNONYM)[:2] if probability >= _MIN_SYNONYM]
        options += [*list(stated)[:_BY_SENTENCES], *sorted(aliases)]
        found = {}
        for iri in dict.fromkeys(options):
            if contradicts(text, ontology.label(iri)):
                continue
            names, around = [name.text for name in ontology.names_of[iri]], self._corpus.cooccurrences_of(text)
            vectors = self._index.encoder.encode([text, *names], "Encoding terms")
            similarity, network = vectors[1:] @ vectors[0], placement.probabilities[SYNONYM].get(iri, 0)
            closest = names[int(similarity.argmax())]
            ours, theirs = sorted(bag_of(text) - bag_of(closest)), sorted(bag_of(closest) - bag_of(text))
            differing = self._index.encoder.encode([" ".join(ours) or "-", " ".join(theirs) or "+"], "Encoding words")
            heads = self._index.encoder.encode([head_and_modifier(one)[0] for one in (text, *names)], "Encoding words")
            found[iri] = {
                **wording_signals(text, closest),
                "ABI: odds": log_odds(network, 0.02),
                "ABI: probability": network,
                "ABI: not exact": placement.scope(iri) != "exact",
                "Re-DDBN: parent": placement.probabilities[IS_A].get(iri, 0),
                "heads alike": float((heads[1:] @ heads[0]).max()),
                "other words alike": float(differing[0] @ differing[1]),
                "other words are roots of each other": bool(ours and theirs)
                and {w[:4] for w in ours} == {w[:4] for w in theirs},
                "head of other concepts": head_of(text) not in map(head_of, names) and head_of(text) in ontology.owners,
                "closest is the label": not similarity.argmax(),
                "a better parent": max(placement.probabilities[IS_A].values(), default=0),
                "closest name": float(similarity.max()),
                "label": float(similarity[0]),
                "head of a name": head_of(text) in map(head_of, names),
                "adds words to the label": bag_of(text) > bag_of(names[0]),
                "lacks words of the label": bag_of(text) < bag_of(names[0]),
                "words of its names": bag_of(text) <= bag_of(" ".join(names)),
                "stated": stated.get(iri, 0),
                "alias": iri in aliases,
                "called": iri in called,
                "stated kind": max(self._stated(text, IS_A).get(iri, 0), self._genera(definitions).get(iri, 0)),
                "same lists": iri in around.get("list", {}) and iri not in aliases,
                "same sentences": iri in around.get("sentence", {}) and iri not in aliases and iri not in stated,
                "descendants": log1p(self._graph.descendants[self._graph.numbers[iri]]),
                "thesaurus": self._is_thesaurus,
            }
        return found

    def _of_concept(self, iri: str, text: str, vectors: Floats, *, is_defined: bool) -> Signals:
        graph, labels, label = self._graph, self._index.label_vectors, self._ontology.label(iri)
        number, heads = graph.numbers[iri], self._heads.of_children(iri)
        children, parents = row_of(graph.sources[IS_A], number), row_of(graph.targets[IS_A], number)
        to_label, to_children = (labels[number] @ vectors.T).tolist(), labels[children] @ vectors[0]
        same_head = head_of(text) in (head_of(name.text) for name in self._ontology.names_of[iri])
        shared: Signals = {
            "cosine": to_label[0],
            "same head": same_head,
            "label inside the term": bag_of(label) < bag_of(text),
            "label adds words": same_head and not bag_of(label) < bag_of(text),
            "closest child": float(to_children.max()) if children else to_label[0],
            "descendants": log1p(graph.descendants[number]),
        }
        return {
            **shared,
            "thesaurus": self._is_thesaurus,
            **{f"{name}, in a thesaurus": value * self._is_thesaurus for name, value in shared.items()},
            "children": float(to_children.mean()) if children else to_label[0],
            "its parents": float((labels[parents] @ vectors[0]).max()) if parents else to_label[0],
            "head of its children": heads[head_of(text)] / (heads.total() + 1),
            "head of a child": head_of(text) in heads,
            "children share another head": not same_head
            and not heads[head_of(text)]
            and len(heads) < heads.total() / 2,
            "defined": is_defined,
            "genus cosine": to_label[1] * is_defined,
            "definition cosine": to_label[2] * is_defined,
            "other head, and no genus": not same_head and not heads[head_of(text)] and to_label[1] * is_defined < 0.5,
            "leaf": not children,
            "label with a code": any(map(str.isdigit, label.split()[0])),
            "very broad": max(0, log((graph.descendants[number] + 1) / (0.03 * graph.size + 20))),
            "depth": log1p(len(row_of(graph.ancestors, number))),
            "imported": self._is_imported(iri),
            "term of one word": len(words_of(text)) == 1,
        }

    def _stated(self, text: str, relation: str) -> dict[str, float]:
        """The surest first."""
        stated = [(iri, s.probability) for (own, iri), s in self._corpus.relations_of(text).items() if own == relation]
        return dict(sorted((one for one in stated if one[0] in self._graph.numbers), key=lambda one: -one[1]))

    def _genera(self, definitions: Sequence[str]) -> dict[str, float]:
        owners, found = self._ontology.owners, dict[str, float]()
        for name in (name for definition in definitions for name in names_in(definition, owners) if name.is_genus):
            found.setdefault(owners[name.key], name.standing)
        return dict(sorted(found.items(), key=lambda one: -one[1]))
