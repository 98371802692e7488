"""A reader can search for a class by its name, and finds one that says what it is."""

import ast
from collections import defaultdict

import pytest

from tests.support import ROOT

PACKAGES = ("kg", "learners", "consumers", "web")


@pytest.fixture(scope="module")
def public_classes():
    files = (file for package in PACKAGES for file in sorted((ROOT / package).rglob("*.py")))
    return [
        (str(file.relative_to(ROOT)), node)
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    ]


def test_every_public_class_has_a_docstring(public_classes):
    assert [f"{file}: {node.name}" for file, node in public_classes if not ast.get_docstring(node)] == []


def test_every_public_class_has_a_name_of_its_own(public_classes):
    files = defaultdict(list)
    for file, node in public_classes:
        files[node.name].append(file)
    assert len(files) > 100
    assert {name: found for name, found in files.items() if len(found) > 1} == {}
