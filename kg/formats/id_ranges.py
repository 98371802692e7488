"""The `*-idranges.owl` file of an OBO project, in Manchester syntax or any other."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from kg.encodings import decode_text
from kg.errors import ContentError, FileError, naming
from kg.formats.source import SourceFile
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Items, Node, Text
from kg.model.id_ranges import IdPolicy, IdRange
from kg.model.profile import Profile

_SUFFIX = "-idranges.owl"
_PROPERTIES = {"iddigits": "IAO_0000596", "allocatedto": "IAO_0000597", "idprefix": "IAO_0000599"}
_FACETS = {"minInclusive": ">=", "minExclusive": ">", "maxInclusive": "<=", "maxExclusive": "<"}
_Frame = tuple[str, dict[str, str]]  # an owner, and bounds by their operator


def find_id_policy(source: SourceFile) -> IdPolicy | None:
    """From the file beside the source. Of several, the one that is named after it."""
    folder, project = source.path.absolute().parent, re.split(r"[-.]", source.path.name.lower())[0]
    paths = sorted(path for path in folder.glob("*") if path.name.lower().endswith(_SUFFIX) and path.is_file())
    own = [path for path in paths if path.name.lower() == project + _SUFFIX]
    policies = [_read(path) for path in own or paths if not path.samefile(source.path)]
    if not policies:
        return None
    subjects = {str(axiom.subject) for axiom in source.parsed.axioms if axiom.predicate == v.TYPE}
    # A file of another name counts only if it is for IDs like this ontology's.
    fitting = [p for p in policies if own or any(i.startswith(str(p.pattern.get("id_prefix", ""))) for i in subjects)]
    if len(fitting) > 1:
        return IdPolicy(fitting[0].file, {}, [], f"Both {fitting[0].file} and {fitting[1].file} give ID ranges.")
    return fitting[0] if fitting else None


def _read(path: Path) -> IdPolicy:
    """A fault in it stops new concepts, and nothing else."""
    try:
        file = SourceFile.read(path)
        with naming(path):
            text = re.sub(r"(?m)^\s*#.*", "", decode_text(file.content).text)
            if re.search(r"(?m)^\s*(Prefix|Ontology|Datatype):\s", text):
                text = _with_usual_names(text)
                header, frames = {name: _annotation(name, text) for name in _PROPERTIES}, _manchester_frames(text)
            else:
                axioms = file.parsed.axioms
                header = {name: next(iter(_texts(name, axioms).values()), "") for name in _PROPERTIES}
                frames = _frames(axioms)
            if not (ranges := [_range(*frame) for frame in frames]):
                raise ContentError("it has no range of the form xsd:integer[>= 1, <= 999].")
            return IdPolicy(path.name, _pattern(header["idprefix"], header["iddigits"]), ranges)
    except FileError as error:
        return IdPolicy(path.name, {}, [], str(error))


def _pattern(prefix: str, digits: str) -> dict[str, str | int]:
    if re.fullmatch(r"\w+[_:]", prefix):
        prefix = f"{v.OBO}{prefix[:-1]}_"
    try:
        given = {key: value for key, value in {"id_prefix": prefix, "id_digits": digits}.items() if value}
        return Profile.model_validate(given | {"id_style": "number"}).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise ContentError(f"its idprefix “{prefix}” is no IRI, or its iddigits “{digits}” no width.") from error


def _range(owner: str, bounds: dict[str, str]) -> IdRange:
    try:
        first = int(bounds[">="]) if ">=" in bounds else int(bounds[">"]) + 1
        return IdRange(owner, first, int(bounds["<="]) if "<=" in bounds else int(bounds["<"]) - 1)
    except (KeyError, ValueError):
        return IdRange(owner, 1, 0)


def _with_usual_names(text: str) -> str:
    """Without the declarations of prefixes, which look like annotations, and whatever those call the properties."""
    for name, local in _PROPERTIES.items():
        for alias in re.findall(rf"\bPrefix:\s+([\w.-]+):\s*<[^>]*{local}>", text):
            text = re.sub(rf"(?<![\w.-]){re.escape(alias)}:(?=\s)", f"{name}:", text)
    return re.sub(r"\bPrefix:\s+[\w.-]*:\s*<[^>]*>", "", text)


def _annotation(name: str, text: str) -> str:
    match = re.search(rf'(?:{name}:|{_PROPERTIES[name]}>?)\s+(?:"([^"]*)"|<([^>]*)>|([0-9]+))', text)
    return match[1] or match[2] or match[3] or "" if match else ""


def _manchester_frames(text: str) -> Iterator[_Frame]:
    for frame in re.split(r"\bDatatype:\s", text)[1:]:
        if restriction := re.search(r"(?:integer|int)>?\s*\[([^\]]*)\]", frame):
            yield _annotation("allocatedto", frame), dict(re.findall(r'([<>]=?)\s*"?([0-9]+)', restriction[1]))


def _texts(name: str, axioms: list[Axiom]) -> dict[object, str]:
    found = (axiom for axiom in axioms if axiom.predicate == v.OBO + _PROPERTIES[name])
    return {a.subject: a.value.value if isinstance(a.value, Text) else str(a.value) for a in found}


def _frames(axioms: list[Axiom]) -> Iterator[_Frame]:
    owners = _texts("allocatedto", axioms)
    for subject, _, value, _ in axioms:
        if isinstance(value, Node) and isinstance(facets := value.get(v.OWL + "withRestrictions"), Items):
            limits = (statement for facet in facets.items if isinstance(facet, Node) for statement in facet.statements)
            bounds = {
                _FACETS.get(v.local_name(key), ""): limit.value for key, limit in limits if isinstance(limit, Text)
            }
            yield owners.get(subject, ""), bounds
