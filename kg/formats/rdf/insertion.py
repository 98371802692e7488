"""Adding triples to an RDF file: into their subject's block, or as a new block where the file's order puts it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, cmp_to_key
from itertools import combinations, islice
from typing import NamedTuple

from kg.formats.order import FileOrder, Neighbour
from kg.formats.rdf.layout import Description, Object, describe
from kg.formats.rdf.triples import REIFICATION, is_blank
from kg.formats.text import TextEdit
from kg.model import vocabulary as v
from kg.model.axioms import Text
from kg.model.data import Term, Triple

_SAMPLE = 2000  # the blocks that tell the order of properties
_REST_OF_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*|<!--[^\r\n]*?-->)[ \t]*(?=[\r\n]|\Z)")
_MOST_RELATIVES = 100
_LOGICAL = (
    v.TYPE,
    v.EQUIVALENT_CLASS,
    v.SUBCLASS_OF,
    v.SUBPROPERTY_OF,
    v.INVERSE_OF,
    v.DOMAIN,
    v.RANGE,
    v.DISJOINT_WITH,
)
_PARENTS = (v.SUBCLASS_OF, v.BROADER)

Statement = tuple[str, Object]


class Located(NamedTuple):
    """A block's span, and what it is about."""

    start: int
    end: int
    subject: str  # empty for a blank node


def _rank(predicate: str) -> tuple[int, str]:
    return _LOGICAL.index(predicate) if predicate in _LOGICAL else len(_LOGICAL), predicate


class PropertyOrder:
    """Which properties a file puts before which."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        used: dict[str, dict[str, None]] = defaultdict(dict)
        for subject, predicate, _ in triples:
            if subject[0] != "_":
                used[subject][predicate] = None
        sample = islice(used.values(), 0, None, len(used) // _SAMPLE + 1)
        self._pairs = Counter(pair for predicates in sample for pair in combinations(islice(predicates, 50), 2))
        as_owl_api = sum(count for (one, other), count in self._pairs.items() if _rank(one) < _rank(other))
        self._is_owl_api = as_owl_api >= 0.9 * self._pairs.total() > 0

    def compare(self, one: str, other: str) -> int:
        """Where the file has never had both, its tool's order decides if that is known."""
        if usual := self._pairs[other, one] - self._pairs[one, other]:
            return usual
        if self._is_owl_api:
            return (_rank(one) > _rank(other)) - (_rank(one) < _rank(other))
        return (other == v.TYPE) - (one == v.TYPE)

    def sorted(self, statements: Sequence[Statement]) -> list[Statement]:
        key = cmp_to_key(self.compare)
        return sorted(statements, key=lambda statement: key(statement[0]))

    def place(self, predicate: str, present: Sequence[str]) -> int:
        """Among a block's properties: after its like, or else before the first that usually follows it."""
        if predicate in present:
            return len(present) - present[::-1].index(predicate)
        return next((at for at, other in enumerate(present) if self.compare(predicate, other) < 0), len(present))


class Insertion:
    """Works out the text edits that put triples among a file's blocks."""

    def __init__(self, text: str, blocks: Sequence[Located], stated: Sequence[Triple], gap: str) -> None:
        """`gap` goes between two blocks if the file shows no way of its own."""
        self.properties = PropertyOrder(stated)
        self._text, self._blocks, self._stated, self._usual_gap = text, blocks, stated, gap
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, block in enumerate(blocks):
            self._numbers[block.subject].append(number)
        self._numbers.pop("", None)

    def edits(
        self,
        triples: Sequence[Triple],
        extend: Callable[[Located, list[Statement]], list[TextEdit] | None],
        render: Callable[[Description], str],
        *,
        any_list: bool = True,
    ) -> Iterator[TextEdit]:
        """What `extend` cannot put into a block goes below it. There must be a block."""
        for iri, group, neighbour in self._placed(triples):
            descriptions = sorted(describe(group, any_list=any_list), key=lambda about: about.subject != iri)
            if (first := descriptions[0]).subject == iri:
                first.statements = self.properties.sorted(first.statements)
                own = [self._blocks[number] for number in self._numbers.get(iri, ())]
                if own and (inside := extend(max(own, key=lambda block: block.end - block.start), first.statements)):
                    yield from inside
                    del descriptions[0]
            if descriptions:
                yield self._beside(neighbour, list(map(render, descriptions)), iri)

    def lines(self, triples: Sequence[Triple], render: Callable[[list[Triple]], str]) -> Iterator[TextEdit]:
        """For a syntax that has a line for each triple."""
        return (self._beside(neighbour, [render(group)], iri) for iri, group, neighbour in self._placed(triples))

    def _placed(self, triples: Sequence[Triple]) -> Iterator[tuple[str, list[Triple], Neighbour]]:
        """What goes below a block that is there comes first, so that no new block gets between them."""
        groups = _by_owner(triples)
        neighbours = self._neighbours([iri for iri in groups if iri and iri not in self._numbers], triples)
        for iri in sorted(groups, key=lambda iri: (not iri, iri in neighbours, iri)):
            yield iri, groups[iri], neighbours.get(iri, Neighbour(iri))

    def _neighbours(self, new: list[str], added: Sequence[Triple]) -> dict[str, Neighbour]:
        if not new:
            return {}
        kinds, labels = dict[str, Term](), dict[str, str]()
        for subject, predicate, value in (*self._stated, *added):
            if predicate == v.TYPE:
                kinds.setdefault(subject, value)
            elif predicate in (v.LABEL, v.PREF_LABEL) and isinstance(value, Text):
                labels.setdefault(subject, value.value)
        near: dict[str, list[str]] = defaultdict(list)
        for subject, predicate, value in sorted(added, key=lambda triple: triple[1] not in _PARENTS):
            near[predicate].append(subject)  # a property's declaration may go beside its first use
            if isinstance(value, str):
                near[subject].append(value)
                near[value].append(subject)

        @cache
        def order(kind: Term | None) -> FileOrder:
            return FileOrder((iri for iri in self._numbers if kinds.get(iri) == kind), labels)

        found, fresh = {}, set(new)
        for iri in new:
            relatives = [iri]
            for relative in relatives:  # through what is new too, up to what the file has
                if (relative in fresh or is_blank(relative)) and len(relatives) < _MOST_RELATIVES:
                    relatives += [one for one in near[relative][:_MOST_RELATIVES] if one not in relatives]
            nearest = next(filter(self._numbers.__contains__, relatives), "")
            found[iri] = order(kinds.get(iri)).neighbour(iri, relatives, or_last=not nearest) or Neighbour(nearest)
        return found

    def _beside(self, neighbour: Neighbour, texts: list[str], subject: str) -> TextEdit:
        new = "" if subject in self._numbers else subject
        numbers = self._numbers.get(neighbour.iri, [len(self._blocks) - 1])
        space, heading = self._gap
        body = heading.replace("\0", new) * bool(new) + (self._usual_gap if heading else space).join(texts)
        if neighbour.is_next:
            start, lead = self._blocks[numbers[0]].start, self._lead(numbers[0])
            own = heading.replace("\0", neighbour.iri).replace("\n", "\r\n" if "\r\n" in lead else "\n")
            start -= len(own) * lead.endswith(own)
            return TextEdit(start, start, body + space)
        last = numbers[-1]
        while last + 1 < len(self._blocks) and self._belongs_to_the_last(last + 1):
            last += 1
        if "," in space and last == len(self._blocks) - 1:  # the last line of a list would need a comma
            return TextEdit(start := self._blocks[last].start, start, body + space)
        remark = _REST_OF_LINE.match(self._text, end := self._blocks[last].end)
        end = remark.end() if remark else end
        return TextEdit(end, end, (space if new or not heading else self._usual_gap) + body)

    def _belongs_to_the_last(self, number: int) -> bool:
        """It annotates an axiom of the block above, or shares a line with that."""
        lead = self._lead(number)
        return not lead.strip(" \t\r\n,") and (not self._blocks[number].subject or not {*lead} & {*"\r\n"})

    @cached_property
    def _gap(self) -> tuple[str, str]:
        """The usual space above a block, and the comment that heads it, with NUL for its IRI."""
        numbers = [numbers[0] for numbers in islice(self._numbers.values(), _SAMPLE) if numbers[0]]
        leads = (self._lead(n).replace(self._blocks[n].subject, "\0").replace("\r\n", "\n") for n in numbers)
        usable = Counter(
            lead for lead in leads if re.fullmatch(r"[ ,]*\n[\s,]*(?:(?:#+|<!--) *\x00(?: *-->)?\s*)?", lead)
        )
        [(lead, _)] = usable.most_common(1) or [(self._usual_gap, 0)]
        heading = lead.lstrip(" \t\n,")
        return lead.removesuffix(heading) or self._usual_gap, heading

    def _lead(self, number: int) -> str:
        return self._text[self._blocks[number - 1].end if number else 0 : self._blocks[number].start]


def _by_owner(triples: Sequence[Triple]) -> dict[str, list[Triple]]:
    """A blank node belongs to the subject that uses it, or whose axiom it annotates. Some belong to none."""
    links: dict[str, list[str]] = defaultdict(list)
    for subject, predicate, value in triples:
        if isinstance(value, str) and (predicate == REIFICATION[0] or is_blank(value)):
            links[subject] += [value] * is_blank(value)
            links[value] += [subject] * is_blank(subject)
    owners: dict[str, str] = {}
    for iri in [iri for iri in links if not is_blank(iri)]:
        waiting = list(links[iri])
        for node in waiting:
            if node not in owners:
                owners[node] = iri
                waiting += links[node]
    shared = any(
        owners.get(str(value), "") != owners.get(s, "" if is_blank(s) else s)
        for s, _, value in triples
        if is_blank(value)
    )
    groups: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        groups["" if shared else owners.get(triple[0], "") if is_blank(triple[0]) else triple[0]].append(triple)
    return groups


def indent_at(text: str, position: int) -> str | None:
    """None if something precedes the position on its line."""
    start = max(position - 200, 0)
    found = re.search(r"[\r\n]([ \t]*)\Z", text[start:position])
    return found[1] if found else None


def nearest(wanted: int, places: Iterable[int]) -> int:
    """The first from that place on, or else the last."""
    return min(places, key=lambda place: (place < wanted, abs(place - wanted)))
