import pytest

from tests.consumers.bilingual import NAMES
from tests.consumers.clinic import CLINIC


@pytest.fixture
def names(load):
    return load(NAMES)


@pytest.fixture
def clinic(load):
    return load(CLINIC)
