"""What can be set for a workspace, and which values are valid."""

import ipaddress
import re
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    field_validator,
)

from kg.model.conventions import Conventions
from kg.model.profile import Profile

_HOST = r"([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?"
PositiveFloat = Annotated[float, Field(gt=0, le=1e8)]  # timers and sizes take no infinity


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Limits(_Table):
    """The table [limits]: bounds on time, memory and size."""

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


class LearningSettings(_Table):
    """The table [learning]: the encoder that the learners use."""

    encoder: str = ""  # empty: chosen by the documents' language


class TranslationSettings(_Table):
    """The table [translation]: which model serves which languages."""

    models: dict[str, str] = {}  # from "en>de", or "*" for any pair, to a model on the hub or a folder

    @field_validator("models")
    @classmethod
    def _are_for_pairs(cls, models: dict[str, str]) -> dict[str, str]:
        models = {pair.replace(" ", "").replace("_", "-").lower(): model for pair, model in models.items()}
        if not all(re.fullmatch(r"\*|[a-z0-9-]+>[a-z0-9-]+", pair) for pair in models):
            raise ValueError('name each pair of languages as in "en>de", or any pair as "*"')
        return models


class CurationSettings(_Table):
    """The table [curation]: ID ranges, and curators' public names."""

    id_range: list[NonNegativeInt] = []
    id_owner: str = ""
    curators: dict[str, str] = {}  # from a login to the name or ORCID that files give

    @field_validator("id_range")
    @classmethod
    def _is_a_range(cls, bounds: list[int]) -> list[int]:
        if bounds and (len(bounds) != 2 or bounds[0] > bounds[1]):
            raise ValueError("give the first and the last number, as in [1000, 1999]")
        return bounds


class CheckSettings(_Table):
    """The table [checks]: which of the project's own checks the gate runs."""

    queries: list[str] = []  # further files, or patterns for them, relative to the source's folder
    shapes: list[str] = []  # files of SHACL shapes, given in the same way
    skip: list[str] = []  # the names of queries and of ROBOT's rules


class NetworkSettings(_Table):
    """The table [network]: which other sites may call or be called."""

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


class ServerSettings(_Table):
    """The table [server]: where and how it listens."""

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 7300
    url: str = ""  # where users reach it, if that is by a name or through a proxy
    public_read: bool = False
    trusted_proxy: str = ""  # whose X-Forwarded-For counts; empty: one on loopback, if there is a url
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda level: str(level).lower())
    ] = "info"
    stop_seconds: PositiveFloat = 8  # Docker kills after 10

    @field_validator("host", "trusted_proxy")
    @classmethod
    def _is_an_address(cls, text: str, field: ValidationInfo) -> str:
        if not text and field.field_name == "trusted_proxy":
            return ""
        try:
            return str(ipaddress.ip_address("127.0.0.1" if text.lower() == "localhost" else text))
        except ValueError:
            raise ValueError("give an address, such as 127.0.0.1") from None

    @field_validator("url")
    @classmethod
    def _is_a_site(cls, url: str) -> str:
        if url and not re.fullmatch(rf"https?://{_HOST}(/[\w~-][\w.~-]*)*/?", url, re.IGNORECASE | re.ASCII):
            raise ValueError("give it as in https://ontology.example.org or https://example.org/ontology")
        return url.rstrip("/")


class Settings(_Table):
    """The whole of a workspace's settings.toml."""

    ontology: dict[str, Any] = {}  # fields of Profile, which win over what import detected
    conventions: dict[str, Any] = {}  # fields of Conventions, likewise
    checks: CheckSettings = CheckSettings()
    curation: CurationSettings = CurationSettings()
    learning: LearningSettings = LearningSettings()
    limits: Limits = Limits()
    network: NetworkSettings = NetworkSettings()
    server: ServerSettings = ServerSettings()
    translation: TranslationSettings = TranslationSettings()

    @field_validator("ontology")
    @classmethod
    def _holds_profile_fields(cls, fields: dict[str, Any]) -> dict[str, Any]:
        Profile(**fields)
        return fields

    @field_validator("conventions")
    @classmethod
    def _holds_conventions(cls, fields: dict[str, Any]) -> dict[str, Any]:
        Conventions(**fields)
        return fields
