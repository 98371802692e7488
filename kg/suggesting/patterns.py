"""The patterns that tie an ontology's labels to its logical definitions and their wording."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod, sqrt
from typing import NamedTuple

from kg.model.axioms import Value, classes_in
from kg.model.names import normalise
from kg.suggesting.aliases import Alias, DefinedLabel, alias_at, find_aliases
from kg.suggesting.stems import Stems, find_stems
from kg.suggesting.templates import (
    Pattern,
    Words,
    filled,
    id_space,
    label_template,
    ordered,
    readings,
    spans_in,
    with_slots,
    words_of,
)
from kg.suggesting.wordings import names_by, usual, worded, wording_of

_LEAST_CONFIDENCE = 0.6
_LEAST_SUPPORT = 2  # concepts that have a pattern
_WEIGHT_OF_THE_GENERAL = 2  # in cases, against what is known of a slot's own class
_LEVELS = 3  # above a slot's class, at which its like are looked for
_EXAMPLES = 3


class ClassNames(NamedTuple):
    """The ontology's names and hierarchy, as they are now."""

    named: Callable[[str], Collection[str]]  # the classes that have a normalised label or exact synonym
    label: Callable[[str], str | None]
    parents: Callable[[str], Collection[str]]


class Defined(NamedTuple):
    """A concept to learn from."""

    iri: str
    label: str
    definition: str
    expression: Value


class Fit(NamedTuple):
    """A reading of a label by a pattern."""

    pattern: Pattern
    iris: tuple[str, ...]  # in its slots
    phrases: tuple[str, ...]  # by which the label names them
    standings: tuple[str, ...]  # whether each is named or only called so

    @property
    def groups(self) -> tuple[object, object]:
        """The readings whose classes come from the same ontologies, and of those the ones that name them as surely."""
        wider = self.pattern, tuple(map(id_space, self.iris))
        return wider, (*wider, self.standings)

    @property
    def expression(self) -> Value:
        return filled(self.pattern.expression, self.iris)


class Completion(NamedTuple):
    """What a label's pattern gives."""

    expression: Value
    confidence: float
    definition: str | None
    examples: list[str]  # concepts that have the pattern
    names: dict[str, str]  # of the classes in it that have no label
    text: str = ""  # the expression in Manchester syntax


@dataclass
class Patterns:
    """Each pattern is tried on the concepts that it was mined from, which tells how far to trust it."""

    expressions: dict[Words, list[Value]] = field(default_factory=dict)  # by the form of label
    examples: dict[Pattern, list[str]] = field(default_factory=dict)
    aliases: dict[str, Counter[str]] = field(default_factory=dict)  # from a phrase to the classes that it has meant
    nouns: dict[str, str] = field(default_factory=dict)  # what to call the classes that have no label
    stems: Stems = field(default_factory=Stems)
    wordings: dict[object, str] = field(default_factory=dict)
    tried: Counter[object] = field(default_factory=Counter)
    right: Counter[object] = field(default_factory=Counter)
    defined: dict[Value, str] = field(default_factory=dict)  # from an expression to the concept that has it

    def complete(self, label: str, vocabulary: ClassNames) -> Completion | None:
        fits = self.fits(self.stems.split(words_of(label)), vocabulary)
        if not (scored := sorted(((self._confidence(fit, vocabulary), fit) for fit in fits), key=lambda one: -one[0])):
            return None
        (confidence, fit), expression = scored[0], scored[0][1].expression
        rival = next((other for other, one in scored[1:] if one.expression != expression), 0.0)
        if (confidence := confidence / max(1.0, confidence + rival)) < _LEAST_CONFIDENCE:
            return None
        alike = (one for _, one in scored if one.expression == expression)
        unlabelled = (iri for iri in classes_in(expression) if not vocabulary.label(iri))
        names = {
            iri: name
            for iri in unlabelled
            if (name := self.nouns.get(iri) or dict(zip(fit.iris, fit.phrases, strict=True)).get(iri))
        }
        return Completion(
            expression,
            confidence,
            next(filter(None, (self._definition(one, vocabulary) for one in alike)), None),
            self.examples[fit.pattern],
            names,
        )

    def fits(self, words: Words, vocabulary: ClassNames, own: Collection[Alias] = ()) -> Iterator[Fit]:
        """Without the aliases that only the concept's `own` label and definition give."""

        def uses_of(phrase: str) -> Counter[str]:
            return self.aliases.get(phrase, Counter()) - Counter(alias.iri for alias in own if alias.phrase == phrase)

        def meant(phrase: str) -> Collection[str]:
            if named := vocabulary.named(phrase):
                return named
            if phrase not in self.aliases or not (uses := uses_of(phrase)):
                return self.stems.meant(phrase)
            return [iri for iri, count in uses.items() if 2 * count > uses.total()]

        def standing(phrase: str, iri: str) -> str:
            if vocabulary.named(phrase):
                return "name"
            uses = uses_of(phrase)
            if len(uses) != 1:
                return "disputed" if uses else "stem"
            return "usual" if uses[iri] > 1 and self.nouns.get(iri, phrase) == phrase else "rare"

        for spans in readings(spans_in(words, meant)):
            for expression in self.expressions.get(template := label_template(words, spans), ()):
                iris, phrases = tuple(span.iri for span in spans), tuple(" ".join(words[s:e]) for s, e, _ in spans)
                if not set(classes_in(expression)).intersection(iris):
                    yield Fit(Pattern(template, expression), iris, phrases, tuple(map(standing, phrases, iris)))

    def cases(self, fit: Fit, vocabulary: ClassNames) -> Iterator[list[list[object]]]:
        """For each slot, what counts as a like case: the same class in it, or one under the same parents, and so on."""
        for number, iri in enumerate(fit.iris):
            levels = [[iri]]
            for _ in range(_LEVELS):
                levels.append(sorted({parent for below in levels[-1] for parent in vocabulary.parents(below)}))
            yield [[(fit.pattern, number, one) for one in level] for level in levels]

    def _confidence(self, fit: Fit, vocabulary: ClassNames) -> float:
        wider, narrower = fit.groups
        if not self.right[wider]:
            return 0.0
        general = (self.right[wider] + 0.5) / (self.tried[wider] + 1)
        general = (self.right[narrower] + general) / (self.tried[narrower] + 1)

        def odds(levels: list[list[object]]) -> float:
            key = next(
                (max(keys, key=self.tried.__getitem__) for keys in levels if any(map(self.tried.get, keys))), None
            )
            share = (self.right[key] + _WEIGHT_OF_THE_GENERAL * general) / (self.tried[key] + _WEIGHT_OF_THE_GENERAL)
            ratio = share / (1 - share) * (1 - general) / general
            return min(ratio, sqrt(ratio))  # one case against says more than one for

        combined = general / (1 - general) * prod(map(odds, self.cases(fit, vocabulary)))
        return combined / (1 + combined)

    def _definition(self, fit: Fit, vocabulary: ClassNames) -> str | None:
        names = [vocabulary.label(iri) or self.nouns.get(iri) for iri in fit.iris]
        keys: list[object] = [*((fit.pattern, number, iri) for number, iri in enumerate(fit.iris)), fit.pattern]
        keys += [fit.pattern.expression] * all(names)  # a phrase of another form of label may be an adjective
        wording = next(filter(None, map(self.wordings.get, keys)), None)
        return wording and worded(wording, [name or phrase for name, phrase in zip(names, fit.phrases, strict=True)])


def mine(concepts: Sequence[Defined], vocabulary: ClassNames, names: Mapping[str, Collection[str]]) -> Patterns:
    stems = find_stems(names, ((words_of(one.label), set(classes_in(one.expression))) for one in concepts))
    patterns, examples = Patterns(stems=stems), [_example(concept, vocabulary, stems) for concept in concepts]
    aliases: dict[str, list[Alias]] = defaultdict(list)  # by the concept that uses them
    for example, span in list(find_aliases(examples)):
        example.spans = sorted([*example.spans, span])
        aliases[example.iri].append(alias_at(example.words, span))
    having: dict[Pattern, list[DefinedLabel]] = defaultdict(list)
    for example in (example for example in examples if example.spans):
        # "X of retina" may be a pattern of its own, beside "X of Y".
        for spans in {tuple(example.spans), *((span,) for span in example.spans if len(example.spans) == 2)}:
            expression = with_slots(example.expression, [span.iri for span in spans])
            having[Pattern(label_template(example.words, spans), expression)].append(
                replace(example, spans=list(spans))
            )
    for pattern, own in sorted(having.items(), key=repr):
        if len(own) >= _LEAST_SUPPORT:
            patterns.expressions.setdefault(pattern.label, []).append(pattern.expression)
            patterns.examples[pattern] = [example.iri for example in own[:_EXAMPLES]]
    _learn_wordings(patterns, {pattern: having[pattern] for pattern in patterns.examples}, aliases, vocabulary)
    _learn_aliases(patterns, [alias for own in aliases.values() for alias in own], vocabulary)
    for example in examples:
        patterns.defined[example.expression] = example.iri
        for fit in patterns.fits(example.words, vocabulary, aliases.get(example.iri, ())):
            keys = {key for levels in patterns.cases(fit, vocabulary) for level in levels for key in level}
            patterns.tried.update([*keys, *fit.groups])
            patterns.right.update([*keys, *fit.groups] if fit.expression == example.expression else ())
    return patterns


def _example(concept: Defined, vocabulary: ClassNames, stems: Stems) -> DefinedLabel:
    words, classes = stems.split(words_of(concept.label)), list(dict.fromkeys(classes_in(concept.expression)))
    spans = [span for span in spans_in(words, vocabulary.named) if span.iri in classes]
    best = max(readings(spans), key=lambda some: (len(some), sum(end - start for start, end, _ in some)), default=())
    return DefinedLabel(concept.iri, words, concept.definition, ordered(concept.expression), classes, list(best))


def _learn_wordings(
    patterns: Patterns,
    having: Mapping[Pattern, list[DefinedLabel]],
    aliases: dict[str, list[Alias]],
    vocabulary: ClassNames,
) -> None:
    """A definition in the usual wording also tells what its classes are called."""
    found: dict[object, Counter[str]] = defaultdict(Counter)
    for pattern, example in ((pattern, one) for pattern, own in having.items() for one in own if one.definition):
        names = [
            {" ".join(example.words[s:e]), normalise(vocabulary.label(iri) or "")} - {""} for s, e, iri in example.spans
        ]
        if wording := wording_of(example.definition, names):
            for key in (pattern, pattern.expression, *((pattern, n, span.iri) for n, span in enumerate(example.spans))):
                found[key][wording] += 1
    patterns.wordings = {key: wording for key, own in found.items() if (wording := usual(own))}
    for pattern, example in ((pattern, one) for pattern, own in having.items() for one in own if one.definition):
        wording = patterns.wordings.get(pattern) or patterns.wordings.get(pattern.expression)
        for number, name in names_by(wording, example.definition).items() if wording else ():
            alias = Alias(normalise(name), example.spans[number].iri, True)
            if not vocabulary.label(alias.iri) and alias not in aliases[example.iri]:
                aliases[example.iri].append(alias)


def _learn_aliases(patterns: Patterns, aliases: Sequence[Alias], vocabulary: ClassNames) -> None:
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, iri, is_noun in aliases:
        patterns.aliases.setdefault(phrase, Counter())[iri] += 1
        nouns[iri].update([phrase] * (is_noun and not vocabulary.label(iri)))
    patterns.nouns = {
        iri: max(sorted(own), key=lambda name: (own[name], len(name))) for iri, own in nouns.items() if own
    }
