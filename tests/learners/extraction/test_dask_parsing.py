import os
import signal
import socket

import pytest
from distributed import LocalCluster

from kg import Workspace
from kg.documents.document import Document
from kg.errors import InputError
from kg.progress import Progress
from learners.extraction import dask_parsing, parse_cache
from learners.learning import learn
from tests.support import copy_folder

KINDS = ["sizzle cymbal", "pocket trumpet", "basset clarinet", "tenor banjo"]


class Killing(Progress):
    """Kills a worker once the first document is parsed."""

    def __init__(self, process):
        self.process = process

    def track(self, items, step, total=None):
        for item in items:
            if step == "Parsing documents" and self.process:
                os.kill(self.process, signal.SIGKILL)
                self.process = None
            yield item


def test_a_cluster_that_loses_a_worker_gives_the_proposals_of_a_local_run(example, tmp_path, monkeypatch):
    monkeypatch.setattr(parse_cache, "_CHARACTERS_AT_ONCE", 1)
    monkeypatch.setattr(dask_parsing, "_BATCHES_AHEAD", 2)
    documents = [Document(kind, f"The {kind} is a {kind.split()[1]}. We heard the {kind}.") for kind in KINDS]
    other, before = Workspace(copy_folder(example.path, tmp_path / "other")), len(example.queue.order())
    learn(example, example.library.add_documents(documents).digests)

    monkeypatch.setattr(parse_cache, "parse_texts", None)  # nothing is parsed here
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        progress = Killing(local.workers[0].pid)
        learn(other, other.library.add_documents(documents).digests, None, progress, local.scheduler_address)
    assert progress.process is None
    assert len(example.queue.order()) > before
    assert [p.as_json() for p in other.queue.find()] == [p.as_json() for p in example.queue.find()]


def test_a_scheduler_that_does_not_answer_is_named(zoo, monkeypatch):
    monkeypatch.setattr(dask_parsing, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=address):
            learn(zoo, zoo.library.add_documents([Document("a", "A dog.")]).digests, scheduler=address)
