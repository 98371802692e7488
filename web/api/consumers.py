"""Classification, clustering and translation."""

from dataclasses import dataclass

from flask import Blueprint
from flask_login import current_user
from pydantic import Field

from consumers.classification.answers import Answer, Clustering, Degree
from consumers.translation.translator import Translation
from kg.storage.journal.accounts import Role
from web.access import needs
from web.api.calls import typed
from web.parameters import RequestModel
from web.state import state

blueprint = Blueprint("consumers", __name__, url_prefix="/api/v1")


class Document(RequestModel):
    text: str


class Classifying(Document):
    scheme: str = Field("", description="A stored scheme. It may be left out if there is only one.")
    rules: str = Field("", description="In place of a scheme, rules as CSV: class, concept and level.")
    min_score: float = Field(0, ge=0, allow_inf_nan=False, description="Leave the text unassigned below this score.")


class Grouping(RequestModel):
    texts: list[str] = Field(min_length=2, max_length=5000, description="They are named by their places, from 1.")
    clusters: int | None = Field(None, ge=1, le=200, description="How many. Else what fits best.")
    abi: bool = Field(True, description="Merge the synonyms that ABI finds. It may have to be trained first.")


class Languages(RequestModel):
    source: str = Field(description="A language tag, such as `en`.")
    target: str = Field(description="A language tag, such as `de`.")


class Translating(Languages):
    text: str


class Correcting(Languages):
    sentence: str
    translation: str


@dataclass(frozen=True)
class Remembered:
    sentence: str
    translation: str


@blueprint.post("/classify")
@needs(Role.READER)
@typed(404, 503)
def classify(asked: Classifying) -> Answer:
    """Classify a text. The answer gives the concepts and passages that decided it."""
    return state().consumers.classify(asked.text, asked.scheme, asked.rules, asked.min_score)


@blueprint.post("/index")
@needs(Role.READER)
@typed(503)
def index(asked: Document) -> list[Degree]:
    """A text's ontological index. A concept that is not listed has the degree 0."""
    return state().consumers.index(asked.text)


@blueprint.post("/cluster")
@needs(Role.READER)
@typed(503)
def cluster(asked: Grouping) -> Clustering:
    """Group texts by their concepts."""
    return state().consumers.cluster(asked.texts, asked.clusters, merge=asked.abi)


@blueprint.post("/translate")
@needs(Role.READER)
@typed(422, 503)
def translate(asked: Translating) -> Translation:
    """Translate a text, a line for a line. Each sentence says which stage produced it, and with which concepts."""
    return state().consumers.translate(asked.text, asked.source, asked.target)


@blueprint.post("/translate/corrections")
@needs(Role.CURATOR)
@typed()
def correct(asked: Correcting) -> Remembered:
    """Add a sentence and its translation to the memory."""
    translator = state().consumers.translator
    unit = translator.correct(asked.sentence, asked.translation, asked.source, asked.target, current_user.name)
    return Remembered(unit.source, unit.target)
