"""The pattern of an ontology's IRIs: finding it, and making names in it."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Literal
from urllib.parse import quote
from uuid import uuid4

from kg.model import vocabulary as v
from kg.model.names import WORD, fold

IdStyle = Literal["number", "UpperCamel", "lowerCamel", "snake_case", "kebab-case", "label", "uuid", "uuid_", "hex"]
DEFAULT_PREFIX = "https://example.org/"
_SAMPLE = 5000
_LONGEST = 500  # characters. A longer IRI is no pattern, and would make the expressions below slow.
_NUMBERED = re.compile(r"(.*?\D)(?<!%)(?<!%[A-F])(\d+)(?:-[\dX])?", re.ASCII)  # perhaps with a check digit
_UUID = "[0-9a-f]{8}(?:SEP[0-9a-f]{4}){3}SEP[0-9a-f]{12}"
# As Protégé, WebProtégé and VocBench make them.
_RANDOM: dict[IdStyle, re.Pattern[str]] = {
    "uuid": re.compile(f"(.*)({_UUID.replace('SEP', '-')})"),
    "uuid_": re.compile(f"(.*)({_UUID.replace('SEP', '_')})"),
    "hex": re.compile(r"(.*[/#_]|.*/R)((?=\w*\d[a-f])(?=\w*[a-f]\d)[0-9a-f]{8,}|(?<=/R)(?=\w*\d)[A-Za-z0-9]{18,24})"),
}


def local_name_for(label: str, style: IdStyle, digits: int = 1) -> str:
    """For every style but numbers."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", label)  # it may be in camel case itself
    words: list[str] = WORD.findall(fold(parted).replace("'", "").replace("’", "")) or ["concept"]
    return {
        "UpperCamel": "".join(map(str.capitalize, words)),
        "lowerCamel": words[0] + "".join(map(str.capitalize, words[1:])),
        "snake_case": "_".join(words),
        "kebab-case": "-".join(words),
        "label": quote(label.replace(" ", "_"), safe=""),
        "uuid": str(uuid4()),
        "uuid_": str(uuid4()).replace("-", "_"),
        "hex": secrets.token_hex(digits)[:digits],
    }[style]


def short_name(ontology: str) -> str:
    """The last word of its IRI: "pizza" for http://example.org/pizza.owl#."""
    return next(reversed(re.findall(r"[A-Za-z][\w-]*", re.sub(r"^\w+:|\.\w{2,6}[/#]?$", "", ontology), re.ASCII)), "")


def detect_pattern(concepts: Sequence[str], ontology: str, *, is_obo: bool = False) -> tuple[str, IdStyle, int]:
    """The prefix, the style and the width."""
    space = re.split(r"[/.-]", ontology.removeprefix(v.OBO))[0] if ontology.startswith(v.OBO) else ""
    # A release may hold more terms of other ontologies than of its own.
    own = (f"{v.OBO}{space}_" if space else ontology.removesuffix(".owl").rstrip("/#")).lower()
    concepts = [iri for iri in concepts if iri.lower().startswith(own)] or concepts
    concepts = [iri for iri in concepts[:: len(concepts) // _SAMPLE + 1] if len(iri) < _LONGEST]
    if not concepts:
        if space := space or re.sub(r"[\W_]", "", short_name(ontology)) * is_obo:
            return f"{v.OBO}{space.upper()}_", "number", 7
        return ontology + "#" * (ontology[-1] not in "/#") if ontology else DEFAULT_PREFIX, "UpperCamel", 1
    for style, pattern in (*_RANDOM.items(), ("number", _NUMBERED)):
        parts = [match.groups() for iri in concepts if (match := pattern.fullmatch(iri))]
        if 2 * len(parts) > len(concepts):
            prefix = Counter(prefix for prefix, _ in parts).most_common(1)[0][0]
            endings = [ending for start, ending in parts if start == prefix]
            padded = Counter(len(ending) for ending in endings if ending.startswith("0") and ending != "0")
            return prefix, style, min(30, padded.most_common(1)[0][0] if padded else min(map(len, endings)))
    return *_wordy_pattern(concepts), 1


def _wordy_pattern(concepts: Sequence[str]) -> tuple[str, IdStyle]:
    local_names = [v.local_name(iri) for iri in concepts]
    namespaces = Counter(iri[: iri.rindex(name)] for iri, name in zip(concepts, local_names, strict=True))
    styles: Counter[IdStyle] = Counter({"UpperCamel": 0})
    for name in local_names:
        if "_" in name:
            styles["snake_case"] += 1
        elif "-" in name:
            styles["kebab-case"] += 1
        elif name != name.lower():
            styles["UpperCamel" if name[0].isupper() else "lowerCamel"] += 1
    return namespaces.most_common(1)[0][0], styles.most_common(1)[0][0]
