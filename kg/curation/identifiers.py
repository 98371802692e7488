"""IRIs for new concepts, in the ontology's own pattern."""

from collections.abc import Set
from itertools import count

from kg.model.names import WORD, fold
from kg.model.profile import Profile


def mint(label: str, profile: Profile, taken: Set[str]) -> str:
    prefix = profile.id_prefix
    if profile.id_style == "number":
        endings = (iri.removeprefix(prefix) for iri in taken if iri.startswith(prefix))
        highest = max((int(ending) for ending in endings if ending.isdecimal()), default=0)
        return f"{prefix}{highest + 1:0{profile.id_digits}}"
    words = WORD.findall(fold(label).replace("'", "").replace("’", "")) or ["concept"]
    local = {
        "UpperCamel": "".join(map(str.capitalize, words)),
        "lowerCamel": words[0] + "".join(map(str.capitalize, words[1:])),
        "snake_case": "_".join(words),
        "kebab-case": "-".join(words),
    }[profile.id_style]
    options = (f"{prefix}{local}{number if number > 1 else ''}" for number in count(1))
    return next(iri for iri in options if iri not in taken)
