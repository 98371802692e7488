"""Names inside words: "pancreatic" has the stem of "pancreas", and "laryngoscopy" that of "larynx"."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from kg.suggesting.templates import Words

_SHORTEST_STEM = 4
_NAME_ENDING, _WORD_ENDING = 2, 3  # the letters that a name and a word may have after their stem
_SHORTEST_SUFFIX = 5  # a shorter one only inflects, and says nothing of the genus
_LEAST_STEMS = 3  # that have a suffix


@dataclass
class Stems:
    """The stems of the one-word names, and the suffixes that the ontology's labels put after them."""

    classes: dict[str, set[str]] = field(default_factory=dict)
    suffixes: list[str] = field(default_factory=list)

    def meant(self, word: str) -> Collection[str]:
        """The class that has the longest stem in common with it, if that is one."""
        stems = (word[:end] for end in range(len(word), len(word) - _WORD_ENDING - 1, -1) if end >= _SHORTEST_STEM)
        found = next(filter(None, map(self.classes.get, stems)), ()) if word.isalpha() else ()
        return found if len(found) == 1 else ()

    def split(self, words: Words) -> Words:
        """With each suffix as a word of its own."""
        return tuple(part for word in words for part in self._parts(word))

    def _parts(self, word: str) -> Words:
        suffix = next((one for one in self.suffixes if word[2:].endswith(one)), None)
        return (word.removesuffix(suffix), f"-{suffix}") if suffix else (word,)


def find_stems(names: Mapping[str, Collection[str]], labels: Iterable[tuple[Words, Collection[str]]]) -> Stems:
    """From the classes by their names, and from labels with the classes in their logical definitions."""
    stems = Stems()
    for cut in range(_NAME_ENDING + 1):  # a whole name goes before another's stem
        found: dict[str, set[str]] = defaultdict(set)
        for name, iris in names.items():
            if name.isalpha() and len(name) - cut >= _SHORTEST_STEM:
                found[name[: len(name) - cut]].update(iris)
        stems.classes = {**found, **stems.classes}
    before: dict[str, set[str]] = defaultdict(set)
    for words, classes in labels:
        for word in words:
            for end in range(_SHORTEST_STEM, len(word) - _SHORTEST_SUFFIX + 1):
                before[word[end:]].update(iri for iri in stems.meant(word[:end]) if iri in classes)
    common = (suffix for suffix, iris in before.items() if len(iris) >= _LEAST_STEMS)
    for suffix in sorted(common, key=lambda suffix: (-len(before[suffix]), -len(suffix), suffix)):
        # Of "idectomy", "ectomy" and "tomy", the one that follows the most stems.
        if not any(suffix.endswith(other) or other.endswith(suffix) for other in stems.suffixes):
            stems.suffixes.append(suffix)
    return stems
