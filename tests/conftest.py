from contextlib import contextmanager
from itertools import count

import pytest
import spacy
from filelock import FileLock
from typer.testing import CliRunner

from kg import Workspace
from kg.cli.main import app
from kg.curation.gate import Gate
from kg.reasoning.dl.hermit import Hermit
from tests.support import copy_folder, require, require_java, serving
from tests.zoo import ZOO

pytest.register_assert_rewrite("tests.web.pages")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and all workers must collect the same test IDs."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def load(tmp_path):
    """Imports content as a file of that name, each time into a new workspace."""
    numbers = count()

    def load(content, name="zoo.ttl"):
        folder = tmp_path / str(next(numbers))
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        Workspace.import_file(folder / name, folder / "workspace")
        return Workspace(folder / "workspace")

    return load


@pytest.fixture
def zoo(load):
    return load(ZOO)


@pytest.fixture(scope="session")
def _shared_hermit():
    with Hermit(60) as hermit:
        yield hermit


@pytest.fixture
def hermit(_shared_hermit):
    """For a test's own questions."""
    require_java()
    _shared_hermit.restart_clock()
    return _shared_hermit


@pytest.fixture
def one_java(hermit, monkeypatch):
    """Gates use the same HermiT from one command to the next, which spares a second for each."""

    @contextmanager
    def lent(gate):
        monkeypatch.setattr(hermit, "seconds", own(gate).seconds)
        hermit.restart_clock()
        yield hermit

    own = Gate.hermit
    monkeypatch.setattr(Gate, "hermit", lent)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONTOGRAFT_WORKSPACE", raising=False)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory, worker_id):
    """What `ontograft demo` leaves behind: the example, with the real learners' proposals."""
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent  # so that it is learnt once for all processes
    with FileLock(shared / "demo.lock"):
        if not (shared / "demo.done").exists():
            with serving("demo", "--workspace", shared / "demo"):
                (shared / "demo.done").touch()
    return shared / "demo"


@pytest.fixture
def example(demo_folder, tmp_path):
    return Workspace(copy_folder(demo_folder, tmp_path / "example"))
