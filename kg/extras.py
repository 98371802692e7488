"""The parts that are installed only on request."""

import shlex
import sys
from importlib.metadata import requires
from importlib.util import find_spec

from kg.errors import InputError

_MODULES = {"dask": "distributed", "plots": "matplotlib", "word2vec": "gensim"}


def is_installed(extra: str) -> bool:
    return find_spec(_MODULES[extra]) is not None


def install_message(extra: str, purpose: str) -> str:
    """It names the packages themselves, which works however Ontograft was installed."""
    listed = (requirement.partition(";") for requirement in requires("ontograft") or ())
    packages = [package.strip() for package, _, marker in listed if marker.strip(" '\"").endswith(extra)]
    command = shlex.join([sys.executable, "-m", "pip", "install", *packages])
    return f"{purpose} needs the extra “{extra}”. Install it with: {command}"


def require(extra: str, purpose: str) -> None:
    if not is_installed(extra):
        raise InputError(install_message(extra, purpose))
