"""Classification, clustering and translation."""

from dataclasses import dataclass

from flask import Blueprint
from flask_login import current_user
from pydantic import Field

from consumers.classification.results import Answer, Clustering, Degree
from consumers.translation.translator import Translation
from kg.storage.journal.accounts import Role
from web.access import needs
from web.api.endpoints import typed
from web.parameters import RequestModel
from web.state import state

blueprint = Blueprint("consumers", __name__, url_prefix="/api/v1")


class IndexRequest(RequestModel):
    """A text whose concepts are wanted."""

    text: str


class ClassifyRequest(IndexRequest):
    """A text, with the scheme or the rules to classify it by."""

    scheme: str = Field("", description="A stored scheme. It may be left out if there is only one.")
    rules: str = Field("", description="In place of a scheme, rules as CSV: class, concept and level.")
    min_score: float = Field(0, ge=0, allow_inf_nan=False, description="Leave the text unassigned below this score.")


class ClusterRequest(RequestModel):
    """The texts to group, and how."""

    texts: list[str] = Field(min_length=2, max_length=5000, description="They are named by their places, from 1.")
    clusters: int | None = Field(None, ge=1, le=200, description="How many. Else what fits best.")
    abi: bool = Field(True, description="Merge the synonyms that ABI finds. It may have to be trained first.")


class LanguagePairRequest(RequestModel):
    """The source and target that both translation calls take."""

    source: str = Field(description="A language tag, such as `en`.")
    target: str = Field(description="A language tag, such as `de`.")


class TranslateRequest(LanguagePairRequest):
    """A text with its language and the one that is wanted."""

    text: str


class CorrectionRequest(LanguagePairRequest):
    """A sentence with the translation that a curator wants for it."""

    sentence: str
    translation: str


@dataclass(frozen=True)
class Remembered:
    """A sentence and its translation, as the memory has stored them."""

    sentence: str
    translation: str


@blueprint.post("/classify")
@needs(Role.READER)
@typed(404, 503)
def classify(params: ClassifyRequest) -> Answer:
    """Classify a text. The answer gives the concepts and passages that decided it."""
    return state().consumers.classify(params.text, params.scheme, params.rules, params.min_score)


@blueprint.post("/index")
@needs(Role.READER)
@typed(503)
def index(params: IndexRequest) -> list[Degree]:
    """A text's ontological index. A concept that is not listed has the degree 0."""
    return state().consumers.index(params.text)


@blueprint.post("/cluster")
@needs(Role.READER)
@typed(503)
def cluster(params: ClusterRequest) -> Clustering:
    """Group texts by their concepts."""
    return state().consumers.cluster(params.texts, params.clusters, merge=params.abi)


@blueprint.post("/translate")
@needs(Role.READER)
@typed(422, 503)
def translate(params: TranslateRequest) -> Translation:
    """Translate a text, a line for a line. Each sentence says which stage produced it, and with which concepts."""
    return state().consumers.translate(params.text, params.source, params.target)


@blueprint.post("/translate/corrections")
@needs(Role.CURATOR)
@typed()
def correct(params: CorrectionRequest) -> Remembered:
    """Add a sentence and its translation to the memory."""
    translator = state().consumers.translator
    unit = translator.correct(params.sentence, params.translation, params.source, params.target, current_user.name)
    return Remembered(unit.source, unit.target)
