"""What can be tried of the Docker files without an engine."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tomllib
from importlib.metadata import entry_points
from pathlib import Path

import pytest
import yaml

from tests.support import COMMAND, ROOT, free_port, listening

TEXT = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", " ")
LAST = dict(re.findall(r"^([A-Z]+) (.*)", TEXT, re.MULTILINE))  # of each instruction


def test_the_build_copies_all_that_the_wheel_is_made_of_and_no_more():
    copied = {name for line in re.findall(r"^COPY ([^-].*)", TEXT, re.MULTILINE) for name in line.split()[:-1]}
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert copied == {*packages["packages"], "pyproject.toml", "README.md", "LICENSE", "constraints.txt"}
    assert copied == set(re.findall(r"^!(.*)", (ROOT / "docker/Dockerfile.dockerignore").read_text(), re.MULTILINE))


def test_its_commands_work_in_its_environment(tmp_path):
    variables = dict(word.replace(LAST["VOLUME"], str(tmp_path)).split("=") for word in shlex.split(LAST["ENV"]))
    variables |= {"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}", "ONTOGRAFT_SERVER_PORT": str(free_port())}
    options = {"env": os.environ | variables, "cwd": tmp_path, "text": True}
    entry, health = json.loads(LAST["ENTRYPOINT"]), json.loads(LAST["HEALTHCHECK"].partition("CMD ")[2])
    start = entry + json.loads(LAST["CMD"])
    assert "needs an account" in subprocess.run(start, capture_output=True, timeout=60, **options).stderr
    subprocess.run([*entry, "user", "add", "ada"], input="ada's password\n", check=True, **options)
    with listening(int(variables["ONTOGRAFT_SERVER_PORT"]), *start, **options) as server:
        assert subprocess.run(health, **options).returncode == 0
    assert (server.returncode, subprocess.run(health, **options).returncode) == (0, 1)
    assert (tmp_path / "workspace/journal.sqlite").exists()


@pytest.mark.parametrize(
    ("profile", "names"), [("none", {"ontograft"}), ("dask", {"ontograft", "scheduler", "worker"})]
)
def test_compose_takes_its_file(profile, names):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed")
    words = [compose, "--file", ROOT / "docker/compose.yaml", "--profile", profile, "config"]
    services = yaml.safe_load(subprocess.check_output(words))["services"]
    assert set(services) == names
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1"]
    assert services["ontograft"]["volumes"][0]["target"] == LAST["VOLUME"]
    for name in names - {"ontograft"}:
        command, *arguments = services[name]["command"]
        entry_points(group="dask_cli")[command].load().make_context(command, arguments)  # raises for a wrong option
