"""The pages' response times on GO with 50,000 pending proposals, beside those on PATO with 500."""

import argparse
import json
import random
import re
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import sync_playwright
from processes import serving

from kg import Workspace
from kg.curation.changes.additions import AddConcept, AddRelation, AddSynonym
from kg.documents.document import Document
from kg.model.change import Change
from kg.model.concept import IS_A, PART_OF, RELATED_TO
from kg.model.proposal import Alternative, Evidence, Finding

SIZES = {"PATO": ("obo/pato-simple.obo", 500), "GO": ("large/go.obo.gz", 50_000)}
WARM_UP = 20
QUOTES, SIGNALS, SENTENCES_IN_A_DOCUMENT = 3, 30, 30
TARGETS = ("search", "tree", "concept page", "next proposal", "accept")
# From the key to the frame that shows the next card.
TIMED_KEY = """() => new Promise((resolve) => {
  const before = document.querySelector(".card").dataset.id, start = performance.now();
  const look = () => document.querySelector(".card").dataset.id === before
    ? requestAnimationFrame(look) : resolve(performance.now() - start);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true }));
  requestAnimationFrame(() => setTimeout(look));
})"""


def fill_queue(workspace: Workspace, size: int) -> None:
    """Half are new concepts, 30% synonyms and 20% relations between cousins, with quotes and alternatives."""
    chance, concepts = random.Random(0), workspace.concepts
    iris, hierarchy = concepts.own_iris(), concepts.hierarchy
    words = sorted({word for iri in iris for word in concepts.label(iri).split() if word.isalpha()})

    def cousin(iri: str) -> str:
        for step in (hierarchy.parents, hierarchy.parents, hierarchy.children, hierarchy.children):
            iri = chance.choice(step(iri) or [iri])
        return iri

    def claim(kind: float, iri: str, text: str) -> Change:
        if kind < 0.8:
            return (
                Change(AddConcept(text, cousin(iri), "en"))
                if kind < 0.5
                else Change(AddSynonym(cousin(iri), text, "en"))
            )
        return Change(AddRelation(iri, chance.choice([IS_A, IS_A, PART_OF, RELATED_TO]), cousin(iri)))

    while missing := size - len(workspace.queue.order()):
        findings, documents = [], []
        for start in range(0, missing, SENTENCES_IN_A_DOCUMENT // QUOTES):
            chosen = chance.choices(iris, k=min(SENTENCES_IN_A_DOCUMENT // QUOTES, missing - start))
            terms = [f"{chance.choice(words)} {concepts.label(iri)}" for iri in chosen]
            quotes = [
                [f"Here {term} {' '.join(chance.choices(words, k=15))}." for _ in range(QUOTES)] for term in terms
            ]
            documents.append(document := Document(f"paper {chance.random()}", " ".join(map(" ".join, quotes))))
            for iri, term, said in zip(chosen, terms, quotes, strict=True):
                kind, marks = chance.random(), ((5, 5 + len(term)),)
                evidence = tuple(Evidence(document.name, document.digest, quote, marks) for quote in said)
                others = tuple(Alternative(claim(kind, iri, term), 0.04) for _ in range(2))
                signals = {f"signal {chance.randrange(2000)}": chance.gauss(0, 0.3) for _ in range(SIGNALS)}
                findings.append(
                    Finding(claim(kind, iri, term), chance.random(), "abi", evidence, others, signals=signals)
                )
        workspace.library.add_documents(documents)
        workspace.queue.submit(findings)


class Curator:
    """Asks the server what the pages ask, over one connection."""

    def __init__(self, workspace: Workspace, login: str) -> None:
        self.login = login
        self.times: dict[str, list[float]] = defaultdict(list)
        self._concepts, self._chance = workspace.concepts, random.Random(1)
        self._iris = self._concepts.own_iris()
        self._inner = sorted({edge.object for edge in self._concepts.all_edges() if edge.relation == IS_A})
        self._connection = HTTPConnection(urlsplit(login).netloc)
        self._headers = {"X-Ontograft-Page": "1", "Content-Type": "application/x-www-form-urlencoded"}
        self._call("/login?" + urlsplit(login).query)
        self._headers["X-CSRFToken"] = re.findall(r'data-csrf="(.*?)"', self._call("/history"))[0]
        self._rows: list[int] = []
        self._listed: list[int] = []

    def browse(self) -> None:
        iri = self._chance.choice(self._iris)
        typed = (label := self._concepts.label(iri))[: self._chance.randint(1, len(label))]
        if len(typed) > 4 and self._chance.random() < 0.1:
            slip = self._chance.randrange(len(typed) - 1)
            typed = typed[:slip] + typed[slip + 1] + typed[slip] + typed[slip + 2 :]
        with self._timing("search"):
            self._call("/search/suggestions?" + urlencode({"q": typed}))
        parent = self._chance.choice(self._inner) if self._chance.random() < 0.9 else ""
        for name, inferred in (("tree", ""), ("inferred tree", "1")):
            with self._timing(name):
                self._call("/hierarchy/branch?" + urlencode({"parent": parent, "inferred": inferred}))
        with self._timing("concept page"):
            for address in ("/concept?iri", "/hierarchy/branch?reveal", "/concept/mentions?iri"):
                self._call(address + urlencode({"": iri}))

    def decide(self) -> None:
        if not self._rows:
            with self._timing("next 40 rows"):
                html = json.loads(self._call("/review/rows", "listed=" + ",".join(map(str, self._listed))))["html"]
            self._rows = list(map(int, re.findall(r'data-id="(\d+)"', html)))
            self._listed += self._rows
        proposal = self._rows.pop(0)
        with self._timing("next proposal"):
            self._call(f"/review/{proposal}")
        with self._timing("accept, until committed"):
            with self._timing("accept"):
                [decision] = json.loads(self._call("/decisions/accept", f"ids={proposal}"))["decisions"]
            self._await(decision)

    def edit(self, name: str) -> None:
        with self._timing(name):
            iri = self._chance.choice(self._iris)
            fields = {"action": "label", "subject": iri, "old": self._concepts.label(iri), "text": f"a new {iri}"}
            self._await(json.loads(self._call("/edit", urlencode(fields)))["decisions"][0])

    def _await(self, decision: int) -> None:
        while not json.loads(self._call(f"/decisions?ids={decision}"))["finished"]:
            pass

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.times[name].append(1000 * (time.perf_counter() - start))

    def _call(self, address: str, body: str | None = None) -> str:
        self._connection.request("POST" if body else "GET", address, body, self._headers)
        response = self._connection.getresponse()
        text = response.read().decode()
        assert response.status < 400, text
        if cookie := response.getheader("Set-Cookie"):
            self._headers["Cookie"] = cookie.partition(";")[0]
        return text


def press_keys(curator: Curator, count: int) -> None:
    """Four decisions a second, which is faster than anyone reads."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(curator.login)
        page.wait_for_selector(".card")
        for _ in range(count):
            page.wait_for_timeout(250)
            curator.times["key to next card, in Chromium"].append(page.evaluate(TIMED_KEY))
            page.keyboard.press("Escape")


def prepared(name: str, data: Path, kept: Path, scratch: Path) -> Workspace:
    if not (kept / name).exists():
        Workspace.import_file(data / "ontologies" / SIZES[name][0], kept / name)
    fill_queue(workspace := Workspace(kept / name), SIZES[name][1])
    workspace.mentions.catch_up()
    return Workspace(shutil.copytree(kept / name, scratch / f"{name} in use"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a folder in which the filled workspaces outlast the run")
    parser.add_argument("--rounds", type=int, default=600, help="of browsing; every second one decides too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as servers:
        workspaces = [prepared(name, options.data, options.keep or Path(scratch), Path(scratch)) for name in SIZES]
        small, large = curators = [
            Curator(one, servers.enter_context(serving(one.path))["login"]) for one in workspaces
        ]
        for number in range(WARM_UP + options.rounds):
            for curator in curators:  # in turn, so that both meet the same noise
                if number == WARM_UP:
                    curator.times.clear()
                curator.browse()
                if number % 2:
                    curator.decide()
                    time.sleep(0.15)  # so that the store's snapshot is not written during the next measurement
        for curator in curators:
            press_keys(curator, options.rounds // 6)
            for number in range(options.rounds // 6):
                curator.edit("rename, until committed" if number else "the first edit")
    print(f"{'ms':<32}{'PATO: median, p95, most':>26}{'GO: median, p95, most':>26}{'ratio of p95':>14}")
    for name in sorted(small.times, key=lambda name: name not in TARGETS):
        rows = [
            (statistics.median(t), sorted(t)[len(t) * 95 // 100], max(t))
            for t in (small.times[name], large.times[name])
        ]
        figures = "".join(f"{median:>10.1f}{p95:>8.1f}{most:>8.0f}" for median, p95, most in rows)
        print(f"{name:<32}{figures}{rows[1][1] / rows[0][1]:>14.2f}")


if __name__ == "__main__":
    main()
