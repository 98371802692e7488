"""A workspace's settings.toml, with the environment's values on top."""

import os
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kg.errors import FileError
from kg.files import write_atomically
from kg.settings import Settings

_OPENING = "# The manual's page on settings describes these, and the tables that you can add.\n"
# Every process must read and write the ontology the same way, so those tables are the file's alone.
_TABLES = {
    f"ONTOGRAFT_{name.upper()}_": name for name in Settings.model_fields if name not in ("ontology", "conventions")
}

Variables = tuple[tuple[str, str], ...]


class SettingsFile:
    """Reads the settings, and saves what an import detects."""

    def __init__(self, workspace: Path) -> None:
        self.path = workspace / "settings.toml"
        self._variables = tuple(
            (name, text) for name, text in os.environ.items() if text and name.startswith(tuple(_TABLES))
        )

    def read(self) -> Settings:
        """The same object for as long as the file stays the same."""
        return _parsed(self.path, self.content(), self._variables)

    def content(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def save_ontology(self, values: Mapping[str, object]) -> None:
        """The other tables and the user's comments stay as they are."""
        import tomlkit  # slow to load

        document = tomlkit.parse(self.content().decode("utf-8-sig") or _OPENING)
        table = document.setdefault("ontology", tomlkit.table())
        for key in table.keys() - values.keys():
            del table[key]
        table.update({key: value for key, value in values.items() if table.get(key) != value})
        write_atomically(self.path, tomlkit.dumps(document).encode())


def problem_in(error: ValidationError) -> tuple[list[str], str]:
    """The keys that lead to the first invalid value, and what is wrong with it."""
    first = error.errors()[0]
    problem = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
    return list(map(str, first["loc"])), f"{problem.removeprefix('Value error, ')}."


@lru_cache(maxsize=8)
def _parsed(path: Path, content: bytes, variables: Variables) -> Settings:
    try:
        tables = tomllib.loads(content.decode("utf-8-sig"))
        settings = Settings(**tables)
    except ValidationError as error:
        keys, problem = problem_in(error)
        raise FileError(path, f"{'.'.join(keys)}: {problem}") from error
    except ValueError as error:
        raise FileError(path, f"not valid TOML: {error}.") from error
    for name, text in variables:
        [(table, key)] = (
            (t, name.removeprefix(start).lower()) for start, t in _TABLES.items() if name.startswith(start)
        )
        try:
            tables.setdefault(table, {})[key] = _value(text, getattr(getattr(settings, table), key, None))
            settings = Settings(**tables)
        except ValidationError as error:
            raise FileError(f"${name}", problem_in(error)[1]) from error
        except ValueError as error:
            raise FileError(f"${name}", 'write it as in TOML, such as ["a", "b"] or { a = "b" }.') from error
    return settings


def _value(text: str, current: object) -> Any:
    """Pydantic reads numbers and truth values from text. A list may also be given with commas alone."""
    if isinstance(current, list) and not text.lstrip().startswith("["):
        return [part.strip() for part in text.split(",")]
    return tomllib.loads(f"value = {text}")["value"] if isinstance(current, list | dict) else text.strip()
