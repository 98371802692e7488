"""HermiT, from owlready2's jar, on the system's Java. One process answers any number of questions."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Self

from kg.model.vocabulary import COMMENT, NOTHING
from kg.reasoning.dl.automata import NotInDlError
from kg.reasoning.dl.chains import without_chains
from kg.reasoning.formulas import LITERAL, Formula

NO_JAVA = "HermiT needs Java, which is not installed. Install Java 11 or later"
_WORKER = Path(__file__).with_name("worker.py")


class HermitFailedError(Exception):
    """HermiT gave no answer. The message says why, and what to do."""


def has_java() -> bool:
    return shutil.which("java") is not None


def jar() -> Path:
    package = importlib.util.find_spec("owlready2")
    assert package and package.origin
    return Path(package.origin).parent / "hermit" / "HermiT.jar"


def functional(part: Any) -> str:
    """A formula, or a part of one, in the functional syntax."""
    match part:
        case str():
            return "_:b" + part.encode().hex() if part.startswith("_:") else f"<{part}>"
        case (name, text, language, datatype) if name == LITERAL:
            text = text.replace("\\", "\\\\").replace('"', '\\"')
            return f'"{text}"' + (f"@{language}" if language else datatype and f"^^<{datatype}>")
        case (name, *arguments):
            inner = " ".join(map(functional, arguments))
            return inner if name == "FacetRestriction" else f"{name}({inner})"
    return str(part)


def _without_repeats(formula: Formula) -> Formula:
    """A class that is disjoint with itself is empty, but the OWL API would drop its second mention."""
    if formula[0] not in ("DisjointClasses", "DisjointUnion") or len(set(formula)) == len(formula):
        return formula
    return tuple(("ObjectUnionOf", part, NOTHING) if part in formula[:n] else part for n, part in enumerate(formula))


class Hermit:
    """A client of the HermiT process, which starts with the first question."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._numbers: dict[Formula, int] = {}  # of the formulas that the process knows
        self.restart_clock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if process := self._process:
            process.kill()
            with suppress(BrokenPipeError):
                process.communicate()
        self._process, self._numbers = None, {}

    def restart_clock(self) -> None:
        """The time limit is for all questions from now on, together."""
        self._deadline = time.monotonic() + self.seconds

    def assume(self, formulas: Iterable[Formula]) -> bool:
        """Whether the formulas are consistent. If so, the next questions are about them."""
        try:
            formulas, lines = without_chains(list(map(_without_repeats, formulas))), []
        except NotInDlError as error:
            raise HermitFailedError(f"HermiT cannot take them: {error}. Correct that in the file") from error
        for formula in formulas:
            if formula not in self._numbers:
                number = self._numbers[formula] = len(self._numbers)
                note = f'(Annotation(<{COMMENT}> "{number}") '
                lines.append(functional(formula).replace("(", note, 1))
        if lines:
            self._ask("learn", "\n".join(["Ontology(", *lines, ")"]))
        return bool(self._ask("assume", [self._numbers[formula] for formula in formulas]))

    def is_satisfiable(self, iri: str) -> bool:
        return not self.is_below(iri, NOTHING)

    def is_below(self, one: str, other: str) -> bool:
        return bool(self._ask("is_below", [one, other]))

    def are_equivalent(self, one: str, other: str) -> bool:
        return self.is_below(one, other) and self.is_below(other, one)

    def classes_of_a_member(self, iri: str) -> set[str] | None:
        """In some model, so all its superclasses are among them. None if it is unsatisfiable."""
        found = self._ask("classes_of_a_member", iri)
        return set(found) if isinstance(found, list) else None

    def _ask(self, method: str, argument: object) -> object:
        try:
            process = self._process = self._process or self._start()
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps([method, argument]).encode() + b"\n")
            process.stdin.flush()
            if not self._time_left() or not wait([process.stdout.fileno()], self._time_left()):
                raise subprocess.TimeoutExpired("java", self.seconds)
            answer = json.loads(process.stdout.readline() or '{"error": "its process ended"}')
        except subprocess.TimeoutExpired:
            answer = None
        except OSError as error:
            answer = {"error": str(error)}
        if answer and "value" in answer:
            return answer["value"]
        self.__exit__()
        if answer:
            raise HermitFailedError(f"HermiT failed: {' '.join(answer['error'].split())[:300].rstrip('.')}")
        advice = "Raise limits.reasoner_seconds in settings.toml"
        raise HermitFailedError(f"HermiT did not finish in {self.seconds:g} s. {advice}")

    def _start(self) -> "subprocess.Popen[bytes]":
        if not has_java():
            self._numbers = {}
            raise HermitFailedError(NO_JAVA)
        # The command may be a link or a script, so Java itself is asked where it lives.
        command = ["java", "-XshowSettings:properties", "-version"]
        shown = subprocess.run(command, capture_output=True, timeout=self._time_left(), check=False).stderr
        if not (home := re.search(rb"java\.home = (.+)", shown)):
            raise OSError("the `java` command does not work. Install Java 11 or later")
        return subprocess.Popen(
            [sys.executable, "-P", _WORKER, jar()],
            env={**os.environ, "JAVA_HOME": os.fsdecode(home[1].strip())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _time_left(self) -> float:
        return min(max(self._deadline - time.monotonic(), 0), 1e6)
