"""The README's and the tutorial's commands, typed into a shell that has the installed wheel."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

from tests.support import ROOT, copy_folder, free_port, lend_models, listening, require
from tests.zoo import ZOO_OBO


class Reader:
    """Types a page's `sh` blocks. The lines of a `text` block must be among what the block before it printed."""

    def __init__(self, folder, programs, servers, demo):
        self.folder, self.printed, self.ports = folder, {}, {}
        self._servers, self._demo = servers, demo
        self._environment = os.environ | {
            "PATH": f"{programs}:{os.environ['PATH']}",
            "ONTOGRAFT": str(ROOT),
            # `make demo` finds its environment ready.
            "MAKEFILES": str(ROOT / "Makefile"),
            "MAKEFLAGS": f"BIN={programs}",
            "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{who}_{what}": "ada" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
        }

    def follow(self, page):
        output = ""
        for kind, block in re.findall(r"```(sh|text)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
            if kind == "text":
                assert [line for line in block.splitlines() if line not in output] == [], output
            else:
                output = "".join(map(self.type, block.splitlines()))

    def type(self, line):
        words = shlex.split(line, comments=True)
        if words == ["make", "test"]:  # which is running
            return ""
        if words in (["make", "demo"], ["ontograft", "serve"]):
            return self._serve(words)
        line, place = line.replace(":7300", f":{self.ports.get('demo')}"), self.folder.with_name("place")
        script = f"set -e\ntrap 'pwd > {place}' EXIT\n{line}"
        done = subprocess.run(
            ["bash", "-c", script], cwd=self.folder, env=self._environment, capture_output=True, text=True
        )
        assert done.returncode == ("# exits with 1" in line), (line, done.stdout, done.stderr)
        self.folder, self.printed[" ".join(words[:2])] = Path(place.read_text().strip()), done.stdout
        if words[:2] == ["ontograft", "import"]:
            lend_models(self._demo, self.folder / "workspace")
        return done.stdout

    def _serve(self, words):
        port = self.ports[words[1]] = free_port()
        options = {"cwd": self.folder, "env": self._environment | {"ONTOGRAFT_SERVER_PORT": str(port)}}
        words += ["--old-file=setup"] * (words[0] == "make")
        process = self._servers.enter_context(
            listening(port, *words, stdout=subprocess.PIPE, text=True, start_new_session=True, **options)
        )
        self._servers.callback(os.killpg, process.pid, signal.SIGINT)
        link = next(line.strip() for line in process.stdout if "/login?token=" in line)
        page = (browser := requests.Session()).get(link)
        assert page.url.endswith("/review") or "Overview" in page.text
        for file in re.findall(r'"(/static/.*?)"', page.text):
            assert browser.get(f"http://127.0.0.1:{port}{file}").status_code == 200
        return ""


@pytest.fixture
def reader(tmp_path, installed, demo_folder):
    for program in ("git", "curl", "make"):
        require(shutil.which(program), program)
    (tmp_path / "here").mkdir()
    with ExitStack() as servers:
        yield Reader(tmp_path / "here", installed, servers, demo_folder)


def test_the_wheel_holds_every_file_of_the_packages_and_runs_without_the_checkout(installed, tmp_path):
    code = "import kg, pathlib; print(pathlib.Path(kg.__file__).parents[1])"
    site = Path(subprocess.check_output([installed / "python", "-c", code], cwd=tmp_path, text=True).strip())
    assert site.is_relative_to(installed.parent)
    files = [file for top in ("kg", "learners", "consumers", "web", "ontologies") for file in (ROOT / top).rglob("*")]
    wanted = [file.relative_to(ROOT) for file in files if file.is_file() and file.suffix != ".pyc"]
    assert Path("web/templates/review.html") in wanted
    assert [file for file in wanted if not (site / file).exists()] == []


def test_the_readme(reader, demo_folder, monkeypatch):
    here = reader.folder
    copy_folder(demo_folder, here / "demo-workspace")
    (here / "my.obo").write_text(ZOO_OBO), (here / "papers").mkdir(), (here / "manual.txt").write_text("A dog barks.\n")
    for number, text in enumerate(
        ["A pug is a kind of dog.", "The dog has a paw.", "A plant grows.", "A fern is a plant."]
    ):
        (here / f"papers/{number}.txt").write_text(text)
    (here / "rules.csv").write_text("class,concept,level\nfauna,animal,Any\nflora,plant,Any\n")
    (here / "workspace").mkdir()
    (here / "workspace/settings.toml").write_text('[translation.models]\n"en>de" = "google-t5/t5-small"\n')
    reader.follow("README.md")
    answers = [json.loads(text) for words, text in reader.printed.items() if words.startswith("curl")]
    assert [word in str(one) for word, one in zip(("TomTom", "saxophone", "Cello"), answers, strict=True)] == [True] * 3
    assert "fauna" in reader.printed["ontograft classify"] and "Hund" in reader.printed["ontograft translate"]


def test_the_tutorial(reader):
    reader.follow("docs/tutorial.md")
    added = [line for line in reader.printed["git diff"].splitlines()[4:] if line[0] in "+-"]
    assert 0 < len(added) < 25 and all(line[0] == "+" for line in added)
    assert "Accepted on" in (reader.folder.parent / "changes.md").read_text("utf-8")
    assert len(list(reader.folder.parent.glob("ontograft-*.zip"))) == 1
