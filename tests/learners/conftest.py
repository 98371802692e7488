import pytest
import spacy

from kg import Workspace
from kg.documents.document import Document
from learners.features.index import Lexicon
from learners.ml.encoder import Encoder, default_encoder
from learners.pipeline import Study
from ontologies import EXAMPLE_ONTOLOGY
from tests.support import require


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="session")
def encoder(shared_cache):
    return Encoder(default_encoder("en"), shared_cache)


@pytest.fixture(scope="session")
def instruments(tmp_path_factory, encoder):
    """The example ontology, as the learners see it."""
    folder = tmp_path_factory.mktemp("instruments") / "workspace"
    Workspace.import_file(EXAMPLE_ONTOLOGY, folder)
    return Lexicon(Study.of(Workspace(folder)).ontology, encoder)


@pytest.fixture
def brief_training(monkeypatch):
    """Every step of it, but fewer times. The `example` comes from a training at full length."""
    monkeypatch.setattr("learners.models.holdout._MOST_ROUNDS", 4)
    monkeypatch.setattr("learners.features.projection._FEWEST_STEPS", 10)
    monkeypatch.setattr("learners.relations.network._MOST_RBM_STEPS", 10)


@pytest.fixture
def material_of(example):
    """What some texts alone give with the example ontology."""
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")

    def material_of(*texts):
        study = Study.of(example)
        digests = example.library.add_documents(Document(f"text {n}", text) for n, text in enumerate(texts)).digests
        study.parse(digests)
        study.digests = lambda: digests
        return study.material(study.ontology)

    return material_of
