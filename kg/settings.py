"""A workspace's settings.toml."""

import tomllib
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError, field_validator

from kg.errors import FileError
from kg.files import write_atomically
from kg.model.profile import Profile


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reasoner_seconds: PositiveFloat = 120
    query_seconds: PositiveFloat = 30
    query_memory_mb: PositiveInt = 2048
    query_characters: PositiveInt = 100_000
    result_mb: PositiveFloat = 100
    upload_mb: PositiveFloat = 250
    upload_seconds: PositiveFloat = 1800
    upload_memory_mb: PositiveInt = 8192

    @property
    def upload_bytes(self) -> int:
        return int(self.upload_mb * 1e6)


class Learning(BaseModel):
    model_config = ConfigDict(extra="forbid")

    encoder: str = ""  # empty: chosen by the documents' language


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


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ontology: dict[str, Any] = {}  # fields of Profile, which win over what import detected
    curation: Curation = Curation()
    learning: Learning = Learning()
    limits: Limits = Limits()

    @field_validator("ontology")
    @classmethod
    def _holds_profile_fields(cls, fields: dict[str, Any]) -> dict[str, Any]:
        Profile(**fields)
        return fields

    @classmethod
    def load(cls, path: Path) -> "Settings":
        if not path.exists():
            return cls()
        try:
            return cls(**tomllib.loads(path.read_text("utf-8-sig")))
        except ValidationError as error:
            first = error.errors()[0]
            raise FileError(path, f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
        except ValueError as error:
            raise FileError(path, f"not valid TOML: {error}.") from error

    def save(self, path: Path) -> None:
        write_atomically(path, tomli_w.dumps(self.model_dump(mode="json")).encode())
