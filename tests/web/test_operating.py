"""The server as an operator meets it: its log, metrics, health and stop, and others beside it."""

import json
import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import requests
from filelock import FileLock
from prometheus_client.parser import text_string_to_metric_families

from tests.support import CROSS_PRODUCT, free_port, propose, serving, set_setting
from tests.web.pages import add_team, log_in


def samples(url):
    families = text_string_to_metric_families(requests.get(f"{url}/metrics").text)
    return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}


def as_curator(workspace):
    add_team(workspace, ada="curator")
    return {"Authorization": f"Bearer {workspace.accounts.add_token('ada', 'test')[1]}"}


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_log_is_json_and_holds_no_secret(zoo, monkeypatch):
    monkeypatch.setenv("ONTOGRAFT_SERVER_LOG_LEVEL", "debug")
    with serving("serve", "-w", zoo.path, stderr=subprocess.PIPE) as server:
        url, browser = server["url"], requests.Session()
        browser.get(server["login"])
        token = as_curator(zoo)
        log_in(browser, url, "ada's password", "hunter2hunter2"), log_in(browser, url, "ada", "ada's password")
        requests.post(f"{url}/api/v1/accept", json={"ids": [propose(zoo, "dog", "synonym", "cur").id]}, headers=token)
        for _ in range(2):  # the second takes the quick way
            requests.get(f"{url}/sparql", {"query": "ASK { ?s ?p 'confidential' }"})
        requests.get(f"{url}/a%0Aforged")
        server["process"].terminate()
        text = server["process"].stderr.read()
    entries = list(map(json.loads, text.splitlines()))
    assert [entry["event"] for entry in entries if entry["event"] != "request"] == ["started", "stopping", "stopped"]
    seen = [(entry["level"], entry["path"], entry["status"], entry.get("user")) for entry in entries[1:-2]]
    assert {("info", "/login", 401, None), ("info", "/api/v1/accept", 200, "ada")} < set(seen)
    assert seen[-3:] == [("debug", "/sparql", 200, None)] * 2 + [("debug", "/a\nforged", 404, None)]
    secrets = [server["login"].partition("=")[2], token["Authorization"][7:], *browser.cookies.values()]
    assert [word for word in [*secrets, "password", "hunter2", "confidential"] if word in text] == []


def test_metrics_count_requests_by_route_and_follow_the_workspace(zoo):
    with serving("serve", "-w", zoo.path) as server:
        url = server["url"]
        for path in ["/sparql?query=ASK{}"] * 3 + ["/api/v1/concepts/dog", "/api/v1/concepts/cat", "/nowhere"]:
            requests.get(url + path)
        zoo.decisions.accept([propose(zoo, "dog", "synonym", "cur").id], "ada"), propose(zoo, "dog", "synonym", "pug")
        found = samples(url)
    assert {key[1:]: value for key, value in found.items() if key[0] == "ontograft_http_requests_total"} == {
        ("GET", "/sparql", "200"): 3,
        ("GET", "/api/v1/concepts/<path:concept>", "200"): 1,
        ("GET", "/api/v1/concepts/<path:concept>", "404"): 1,
        ("GET", "unknown", "404"): 1,
    }
    assert (found["ontograft_http_request_seconds_count", "/sparql"], found["ontograft_revision",]) == (3, 2)
    assert [found["ontograft_proposals", status] for status in ("pending", "accepted", "rejected")] == [1, 1, 0]


def test_health_follows_the_server_and_its_settings(zoo, cli):
    set_setting(zoo, "server", port=(port := free_port()))
    assert cli("health", "-w", zoo.path).exit_code == 1
    with serving("serve", "-w", zoo.path, port=port):
        assert cli("health", "-w", zoo.path).stdout == f"The server at http://127.0.0.1:{port} is well.\n"
        set_setting(zoo, "limits", nonsense=1)
        result = cli("health", "--port", port)
        assert (result.exit_code, "Service Unavailable".upper() in result.stdout.upper()) == (1, True)


def is_refused(url):
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", urlsplit(url).port)):
        return False
    return True


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_finishes_what_has_begun(zoo, number):
    set_setting(zoo, "server", stop_seconds=120)
    token, proposal = as_curator(zoo), propose(zoo, "dog", "synonym", "cur")
    with serving("serve", "-w", zoo.path, start_new_session=True) as server, ThreadPoolExecutor() as pool:
        url, idle = server["url"], requests.Session()
        idle.get(f"{url}/sparql?query=ASK{{}}")
        with FileLock(zoo.path / "write.lock"):
            answer = pool.submit(requests.post, f"{url}/api/v1/accept", json={"ids": [proposal.id]}, headers=token)
            until(zoo.decisions.waiting)
            os.killpg(server["process"].pid, number)  # as systemd and a terminal do
            until(lambda: is_refused(url))
        assert (answer.result().status_code, server["process"].wait(60), zoo.revision) == (200, 0, 2)
    with pytest.raises(ProcessLookupError):
        os.killpg(server["process"].pid, 0)


def test_a_stop_waits_no_longer_than_its_limit(zoo):
    set_setting(zoo, "server", stop_seconds=0.2), set_setting(zoo, "limits", query_seconds=600)
    query = f"SELECT (COUNT(*) AS ?n) {{ {CROSS_PRODUCT} }}"
    with serving("serve", "-w", zoo.path, stderr=subprocess.PIPE) as server:
        with pytest.raises(requests.Timeout):
            requests.get(f"{server['url']}/sparql", {"query": query}, timeout=1)
        server["process"].terminate()
        assert server["process"].wait(60) == 0
        assert '"event": "stopped", "finished": false' in server["process"].stderr.read()


def test_servers_share_a_workspace_and_finish_what_a_dead_one_began(zoo):
    token, numbers = as_curator(zoo), [propose(zoo, "dog", "synonym", f"dog {n}").id for n in range(9)]
    with serving("serve", "-w", zoo.path) as one, serving("serve", "-w", zoo.path) as other:
        log_in(browser := requests.Session(), one["url"], "ada", "ada's password")
        assert browser.get(f"{other['url']}/review", allow_redirects=False).status_code == 200

        def accept_at(server, number):
            return requests.post(f"{server['url']}/api/v1/accept", json={"ids": [number]}, headers=token)

        def accept_and_read(number):
            writer, reader = (one, other) if number % 2 else (other, one)
            accept_at(writer, number), until(lambda: zoo.queue.as_stored(number).status == "accepted")
            query = f'ASK {{ :Dog skos:altLabel "dog {number - 1}"@en }}'
            return requests.get(f"{reader['url']}/sparql", {"query": query}).json()["boolean"]

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(accept_and_read, numbers[:-1])) == [True] * 8
            with FileLock(zoo.path / "write.lock"):
                pool.submit(accept_at, one, numbers[-1])
                until(zoo.decisions.waiting)
                one["process"].kill(), one["process"].wait()
        until(lambda: zoo.revision == 10)
