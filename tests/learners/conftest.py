import pytest
import spacy

from kg import Workspace
from kg.documents.document import Document
from learners.features.index import OntologyIndex
from learners.ml.encoder import Encoder, default_encoder
from learners.pipeline import Pipeline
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
    return OntologyIndex(Pipeline.of(Workspace(folder)).ontology, encoder)


@pytest.fixture
def brief_training(monkeypatch):
    """Every step of it, but fewer times. The `example` comes from a training at full length."""
    monkeypatch.setattr("learners.models.holdout._MAX_ROUNDS", 4)
    monkeypatch.setattr("learners.features.projection._MIN_STEPS", 10)
    monkeypatch.setattr("learners.relations.network._MAX_RBM_STEPS", 10)


@pytest.fixture
def inputs_of(example):
    """What some texts alone give with the example ontology."""
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")

    def inputs_of(*texts):
        pipeline = Pipeline.of(example)
        digests = example.library.add_documents(Document(f"text {n}", text) for n, text in enumerate(texts)).digests
        pipeline.parse(digests)
        pipeline.digests = lambda: digests
        return pipeline.training_inputs(pipeline.ontology)

    return inputs_of
