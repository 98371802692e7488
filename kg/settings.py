"""A workspace's settings.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError, field_validator

from kg.errors import FileError
from kg.files import write_atomically
from kg.model.profile import Profile

_HOST = r"([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?"


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reasoner_seconds: PositiveFloat = 120
    query_seconds: PositiveFloat = 30
    query_memory_mb: PositiveInt = 2048
    query_characters: PositiveInt = 100_000
    result_mb: PositiveFloat = 100
    update_triples: PositiveInt = 10_000
    upload_mb: PositiveFloat = 250
    upload_seconds: PositiveFloat = 1800
    upload_memory_mb: PositiveInt = 8192
    translate_characters: PositiveInt = 20_000

    @property
    def upload_bytes(self) -> int:
        return int(self.upload_mb * 1e6)


class Learning(BaseModel):
    model_config = ConfigDict(extra="forbid")

    encoder: str = ""  # empty: chosen by the documents' language


class Translation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    models: dict[str, str] = {}  # from "en>de", or "*" for any pair, to a model on the hub or a folder

    @field_validator("models")
    @classmethod
    def _are_for_pairs(cls, models: dict[str, str]) -> dict[str, str]:
        models = {pair.replace(" ", "").replace("_", "-").lower(): model for pair, model in models.items()}
        if not all(re.fullmatch(r"\*|[a-z0-9-]+>[a-z0-9-]+", pair) for pair in models):
            raise ValueError('name each pair of languages as in "en>de", or any pair as "*"')
        return models


class Curation(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id_range: list[NonNegativeInt] = []
    id_owner: str = ""
    curators: dict[str, str] = {}  # from a login to the name or ORCID that files give

    @field_validator("id_range")
    @classmethod
    def _is_a_range(cls, bounds: list[int]) -> list[int]:
        if bounds and (len(bounds) != 2 or bounds[0] > bounds[1]):
            raise ValueError("give the first and the last number, as in [1000, 1999]")
        return bounds


class Network(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cors_origins: list[str] = []  # whose pages may read the API and the endpoint
    remote_hosts: list[str] = []  # that SERVICE and LOAD may call

    @field_validator("cors_origins")
    @classmethod
    def _are_origins(cls, origins: list[str]) -> list[str]:
        origins = [origin.strip().lower().rstrip("/") for origin in origins]
        if not all(re.fullmatch(rf"\*|https?://{_HOST}", origin) for origin in origins):
            raise ValueError("give each with its scheme and without a path, as in https://app.example.org")
        # Browsers leave out the usual port.
        return [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin) for origin in origins]

    @field_validator("remote_hosts")
    @classmethod
    def _are_hosts(cls, hosts: list[str]) -> list[str]:
        hosts = [host.strip().lower() for host in hosts]
        if not all(re.fullmatch(_HOST, host) for host in hosts):
            raise ValueError("give each without a scheme or path, as in query.example.org or 127.0.0.1:7878")
        return hosts


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ontology: dict[str, Any] = {}  # fields of Profile, which win over what import detected
    curation: Curation = Curation()
    learning: Learning = Learning()
    limits: Limits = Limits()
    network: Network = Network()
    translation: Translation = Translation()

    @field_validator("ontology")
    @classmethod
    def _holds_profile_fields(cls, fields: dict[str, Any]) -> dict[str, Any]:
        Profile(**fields)
        return fields

    @classmethod
    def load(cls, path: Path) -> "Settings":
        """The same object for as long as the file stays the same."""
        try:
            return _parsed(path.read_bytes() if path.exists() else b"")
        except ValidationError as error:
            first = error.errors()[0]
            raise FileError(path, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
        except ValueError as error:
            raise FileError(path, f"not valid TOML: {error}.") from error

    def save(self, path: Path) -> None:
        write_atomically(path, tomli_w.dumps(self.model_dump(mode="json")).encode())


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> Settings:
    return Settings(**tomllib.loads(content.decode("utf-8-sig")))
