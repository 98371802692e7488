"""On a small file system of its own, which Linux lets any user mount in a new namespace."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest
import requests
from typer.testing import CliRunner

from kg import Workspace
from kg.cli.main import app
from kg.operations.verification import verify
from tests.support import ROOT, propose, serving
from tests.zoo import ZOO

ROOM_KB = [0, 4, 32, 36, 64, 72, 100, 130, 170, 220, 300, 400, 550, 750, 1000, 4000]


def on_a_small_disk(task, folder):
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=24m tmpfs "$0" && exec "$@"', folder]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"]).returncode:
        pytest.skip("no file system can be mounted")
    code = f"from pathlib import Path; from {__name__} import *; print(json.dumps({task.__name__}(Path(sys.argv[1]))))"
    return json.loads(subprocess.check_output([*mount, sys.executable, "-c", code, folder], cwd=ROOT))


def fill(disk, but_kb=0):
    with (disk / "ballast").open("ab", 0) as file:
        with suppress(OSError):
            while file.write(bytes(1 << 20)):
                pass
        file.truncate(file.tell() - 1024 * but_kb)


def apart(*words):
    """In a process of its own, so that no file is open before it or after it."""
    reader, writer = os.pipe()
    if not os.fork():
        result = CliRunner().invoke(app, list(map(str, words)))
        os.write(writer, json.dumps([result.exit_code, result.stderr or repr(result.exception)]).encode())
        os._exit(0)
    os.wait(), os.close(writer)
    with os.fdopen(reader) as pipe:
        return json.load(pipe)


def commands(disk):
    """Each command with ever more room, so that it fails at one write after another."""
    place, file, seen = ["-w", disk / "workspace"], disk / "zoo.ttl", []
    file.write_text(ZOO), apart("import", file, *place)
    apart("propose", "claw", "part-of", "paw", *place), apart("accept", 1, *place)
    apart("propose", "dog", "synonym", "cur", *place), apart("export", file, *place)
    shutil.copytree(disk / "workspace", disk / "before")
    (disk / "next.ttl").write_text(ZOO + ":Cat a owl:Class .")
    for words in (
        ["accept", 2],
        ["undo", 2],
        ["import", disk / "next.ttl"],
        ["backup", disk / "backup.zip", "--replace"],
    ):
        for room in ROOM_KB:
            shutil.rmtree(disk / "workspace"), shutil.copytree(disk / "before", disk / "workspace")
            fill(disk, room)
            status, message = apart(*words, *place)
            (disk / "ballast").unlink()
            is_sound = apart("verify", *place)[0] == 0
            again = apart(*words, *place)
            seen.append([words[0], room, status, message, is_sound, again, apart("show", "claw", *place)[0]])
            if not status:
                break
    return seen


def test_a_command_says_that_the_disk_is_full_and_loses_nothing(tmp_path):
    seen = on_a_small_disk(commands, tmp_path)
    for command, room, status, message, is_sound, (again, why), shown in seen:
        assert status == 0 or (status == 2 and message.startswith("Error: The disk is full.")), (command, room, message)
        # A command that is repeated does its work, or finds that it was stored before the disk filled.
        assert again == 0 or "is accepted" in why or "already undone" in why, (command, room, why)
        assert (is_sound, shown) == (True, 0), (command, room)
    assert {(row[0], row[2]) for row in seen} == {
        (c, s) for c in ("accept", "undo", "import", "backup") for s in (0, 2)
    }


def server(disk):
    (disk / "zoo.ttl").write_text(ZOO)
    Workspace.import_file(disk / "zoo.ttl", disk / "workspace")
    workspace = Workspace(disk / "workspace")
    number = propose(workspace, "dog", "synonym", "cur").id
    with serving("serve", "-w", workspace.path) as running:
        url, _, token = running["login"].partition("/login?token=")

        def accept():
            return requests.post(f"{url}/api/v1/accept", {"ids": number}, headers={"Authorization": f"Bearer {token}"})

        requests.get(f"{url}/sparql?query=ASK{{}}")
        fill(disk)
        refused, read = accept(), requests.get(f"{url}/sparql?query=ASK{{ :Dog ?p ?o }}")
        (disk / "ballast").unlink()
        return refused.json(), read.json()["boolean"], accept().json()["revision"], verify(workspace.path).is_sound


def test_the_server_says_so_keeps_answering_and_recovers(tmp_path):
    refused, *rest = on_a_small_disk(server, tmp_path)
    assert (refused["error"]["status"], refused["error"]["message"].startswith("The disk is full.")) == (507, True)
    assert rest == [True, 2, True]
