"""The links that follow from the stated ones, kept up to date as those come and go."""

from collections.abc import Iterable, Iterator, Sequence

from kg.errors import LimitError
from kg.model.data import Triple
from kg.reasoning.individuals.properties import PropertyRules
from kg.storage.derived.individuals.facts import IndividualFacts
from kg.storage.derived.individuals.stored_facts import StoredFacts

MAX_INFERRED_LINKS = 10_000_000  # about 3 GB


def add_links(facts: IndividualFacts, rules: PropertyRules, triples: Sequence[Triple]) -> list[Triple]:
    """Returns the links that are new, stated or inferred."""
    added: list[Triple] = []
    waiting, most = list(triples), len(triples) + MAX_INFERRED_LINKS
    while waiting:
        link = waiting.pop()
        if link[1] not in rules.linking:
            added += [link] * facts.add(link)
            continue
        for new in filter(facts.add, _with_transitive(facts, link) if link[1] in rules.transitive else (link,)):
            added.append(new)
            waiting += _consequences(facts, rules, new)
            if len(added) > most:
                raise LimitError(f"The data implies more than the limit of {MAX_INFERRED_LINKS:,} links")
    return added


def remove_links(facts: StoredFacts, rules: PropertyRules, triples: Iterable[Triple]) -> list[Triple]:
    """For triples that are no longer stated. Returns the links that are gone.

    All that may rest on them is deleted, and what still follows is derived again.
    """
    doubtful: dict[Triple, None] = {}
    waiting = list(triples)
    while waiting:
        subject, role, value = link = waiting.pop()
        if link not in doubtful and facts.has(link) and not facts.is_stated(link):
            doubtful[link] = None
            waiting += _consequences(facts, rules, link)
            if role in rules.transitive:
                waiting += [(before, role, value) for before in facts.subjects(role, subject)]
                waiting += [(subject, role, after) for after in facts.objects(value, role)]
    for link in doubtful:
        facts.discard(link)
    gone = list(doubtful)
    while restored := set(add_links(facts, rules, [link for link in gone if _follows(facts, rules, link)])):
        gone = [link for link in gone if link not in restored]
    return gone


def _with_transitive(facts: IndividualFacts, link: Triple) -> Iterable[Triple]:
    """The role's links are closed already, so one step closes them again, and skips whatever has the far end."""
    subject, role, value = link
    if facts.has(link):
        return ()
    starts = [subject, *(one for one in facts.subjects(role, subject) if not facts.has((one, role, value)))]
    ends = [value, *(one for one in facts.objects(value, role) if not facts.has((subject, role, one)))]
    return ((start, role, end) for start in starts for end in ends)


def _consequences(facts: IndividualFacts, rules: PropertyRules, link: Triple) -> Iterator[Triple]:
    """In one step, and not by transitivity."""
    subject, role, value = link
    for other, swaps in rules.implied.get(role, ()):
        if not swaps:
            yield subject, other, value
        elif isinstance(value, str):
            yield value, other, subject
    for second, result in rules.by_first.get(role, ()):
        yield from ((subject, result, end) for end in facts.objects(value, second))
    for first, result in rules.by_second.get(role, ()):
        yield from ((start, result, value) for start in facts.subjects(first, subject))


def _follows(facts: StoredFacts, rules: PropertyRules, link: Triple) -> bool:
    """In one step."""
    subject, role, value = link
    for other, swaps in rules.implying.get(role, ()):
        if (
            isinstance(value, str) and facts.has((value, other, subject))
            if swaps
            else facts.has((subject, other, value))
        ):
            return True
    return any(facts.has_path(subject, first, second, value) for first, second in rules.by_result.get(role, ()))
