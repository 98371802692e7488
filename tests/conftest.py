import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from itertools import count

import pytest
import spacy
from filelock import FileLock
from typer.testing import CliRunner

from kg import Workspace
from kg.cli.main import app
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.state import State
from tests.cells import project
from tests.support import ROOT, copy_folder, require, require_java, serving
from tests.zoo import ZOO

pytest.register_assert_rewrite("tests.web.pages")


def pytest_collection_modifyitems(items):
    """Long files come first, so that no process is left alone with one at the end."""
    first = ("test_newcomer", "test_walkthroughs", "test_conformance", "tests/web/", "tests/test_", "test_crashes")
    items.sort(
        key=lambda item: next(
            (place for place, part in enumerate(first) if part in item.nodeid.partition("::")[0]), len(first)
        )
    )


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


@pytest.fixture
def cells(tmp_path):
    return project(tmp_path)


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

    own = State.hermit
    monkeypatch.setattr(State, "hermit", lent)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONTOGRAFT_WORKSPACE", raising=False)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Makes a folder once for all processes."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def once(name, make):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                make(shared / name), (shared / f"{name}.done").touch()
        return shared / name

    return once


@pytest.fixture(scope="session")
def installed(once):
    """The programs of a new environment with the wheel. It borrows the dependencies, and cannot see the checkout."""

    def install(folder):
        venv.create(folder)
        subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
        subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", *folder.glob("*.whl")], check=True)
        (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    return once("installed", install) / "bin"


@pytest.fixture(scope="session")
def demo_folder(once, installed):
    """What the wheel's `ontograft demo` leaves behind: the example, with the real learners' proposals."""
    require(spacy.util.is_package("en_core_web_sm"), "spaCy's English pipeline")

    def learn(folder):
        with serving("demo", "--workspace", folder, command=installed / "ontograft", cwd=folder.parent):
            pass

    return once("demo", learn)


@pytest.fixture
def example(demo_folder, tmp_path):
    return Workspace(copy_folder(demo_folder, tmp_path / "example"))
