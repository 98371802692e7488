"""Ctrl-C, and terminals that are not Unicode."""

import json
import os
import signal
import subprocess
import time

from filelock import FileLock

from kg.curation.commit import Committer
from kg.model.proposal import Status
from tests.support import COMMAND, accept, propose


def test_ctrl_c_withdraws_what_is_not_committed(zoo):
    numbers = [str(propose(zoo, "dog", "synonym", name).id) for name in ("cur", "mutt")]
    with FileLock(zoo.path / "decisions.lock"):
        command = subprocess.Popen(
            [COMMAND, "accept", *numbers, "-w", zoo.path],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not zoo.decisions.waiting():
            time.sleep(0.02)
        assert "yet to check are left out: 2" in zoo.export(zoo.source_path).warnings[0]
        command.send_signal(signal.SIGINT)
        assert ("Changes made: 0. Withdrawn: 2." in command.communicate()[1], command.returncode) == (True, 130)
    accept(zoo, ("tree", "synonym", "timber"))
    assert (zoo.show("dog").synonyms, len(zoo.queue.find())) == (["hound"], 2)


def test_ctrl_c_amid_a_batch_keeps_what_is_committed(zoo, cli, monkeypatch):
    def record(*given):
        revision = real(*given)
        if revision == 3:
            raise KeyboardInterrupt
        return revision

    real, numbers = Committer._accept, [propose(zoo, "dog", "synonym", name).id for name in ("cur", "mutt", "pooch")]
    monkeypatch.setattr(Committer, "_accept", record)
    assert "Changes made: 1. Withdrawn: 2." in cli("accept", *numbers, "-w", zoo.path).stderr
    assert [len(zoo.queue.find(status)) for status in (Status.ACCEPTED, Status.CHECKING, Status.PENDING)] == [1, 0, 2]


def test_a_latin_1_terminal_gets_all_that_it_can_show_and_programs_lose_nothing(zoo):
    def run(*words):
        environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
        return subprocess.check_output([COMMAND, *words, "-w", zoo.path], env=environment)

    propose(zoo, "dog", "synonym", "Köter 犬")
    assert run("accept", "1").decode("latin-1").endswith('"dog" is also called "Köter \\u72ac"\n')
    assert "Köter 犬" in json.loads(run("show", "dog", "--json"))["synonyms"]
    assert "Köter 犬" in run("query", "SELECT * { :Dog skos:altLabel ?name }").decode()
