"""Two curators with a workspace each, on one git repository, and what they may expect after any import.

Each concept's label starts with a word of its own, its tag. Facts are noted by tags, so the expectations know nothing
of IDs, or of how Ontograft tells concepts apart.
"""

import subprocess
from collections import Counter, defaultdict
from contextlib import suppress

import networkx as nx

from kg import Workspace
from kg.curation.changes.additions import AddMapping
from kg.errors import InputError, RefusedError
from kg.model.change import Change, is_placeholder
from kg.model.concept import IS_A, PART_OF, RELATED_TO
from kg.model.proposal import Outcome, Status

TAGS = "fauna flora canid felid bovid conifer moss fern".split()
PARENTS = {2: 0, 3: 0, 4: 0, 5: 1, 6: 1, 7: 1}
OBO_SOURCE = "format-version: 1.2\nontology: zoo\n" + "".join(
    f"\n[Term]\nid: ZOO:{number + 1:07}\nname: {tag}\n" + f"is_a: ZOO:{PARENTS.get(number, 0) + 1:07}\n" * (number > 1)
    for number, tag in enumerate(TAGS)
)
THESAURUS = (
    "@prefix : <https://example.org/zoo/> .\n@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    + "".join(
        f'\n:c{number + 1:03} a skos:Concept ;\n    skos:prefLabel "{tag}"@en'
        + f" ;\n    skos:broader :c{PARENTS.get(number, 0) + 1:03}" * (number > 1)
        + " .\n"
        for number, tag in enumerate(TAGS)
    )
)


def git(folder, *words, check=True):
    settings = ["-c", "user.name=tester", "-c", "user.email=tester@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *settings, *words], cwd=folder, check=check, capture_output=True, text=True)


def tag_of(label):
    return label.removeprefix("obsolete ").split()[0]


def facts_of(workspace):
    """As (tag, what, value)."""
    concepts, facts = workspace.concepts, set()
    comments = (
        workspace.query("SELECT ?c ?text { ?c rdfs:comment|skos:note ?text }", "text/csv").body.decode().split()[1:]
    )
    facts |= {(tag_of(concepts.label(iri)), "comment", text) for iri, text in (row.split(",") for row in comments)}
    for iri in concepts.iris(retired=False) + concepts.iris(retired=True):
        tag = tag_of(concepts.label(iri))
        facts |= {(tag, "is", "there"), (tag, "is", "retired" if concepts.is_retired(iri) else "there")}
        facts |= {(tag, "name", name.text.removeprefix("obsolete ")) for name in concepts.names_of(iri)}
        facts |= {(tag, "definition", definition.text) for definition in concepts.definitions(iri)}
        facts |= {(tag, "mapping", link.target) for link in concepts.links_of(iri)}
        for edge in concepts.edges_from(iri):
            facts |= {
                (tag_of(concepts.label(one)), relation, tag_of(concepts.label(other)))
                for one, relation, other in edge.ways
            }
    return facts


class Project:
    """The repository, and all that anybody has meant."""

    def __init__(self, folder, file, chance):
        self.folder, self.file, self.chance = folder, file.name, chance
        self.meant, self.log, self.branches = set(), [], []
        self.heirs = nx.DiGraph()  # from a retired concept to those that may get its names and edges
        git(folder.parent, "init", "-q", "-b", "main", folder)
        (folder / file.name).write_bytes(file.read_bytes())
        git(folder, "add", "."), git(folder, "commit", "-qm", "First")

    def word(self):
        return "".join(self.chance.choice("bdfgklmnprstvz") + self.chance.choice("aeiou") for _ in range(4))

    def merge(self, branch):
        """As a maintainer would: not if it conflicts, gives one ID to two concepts or leaves an edge dangling."""
        is_clean = not git(self.folder, "merge", "-q", "--no-ff", "--no-commit", branch, check=False).returncode
        if is_clean:
            trial = self.folder.with_name(f"review {len(self.log)}")
            Workspace.import_file(self.folder / self.file, trial)
            concepts = Workspace(trial).concepts
            is_clean = not concepts.with_several_labels() and all(
                edge.object in concepts for edge in concepts.all_edges()
            )
        git(self.folder, *(["commit", "-qm", "Merge"] if is_clean else ["merge", "--abort"]), check=False)
        self.log.append(f"merge {branch}: {is_clean}")

    def was_meant(self, fact):
        def forebears(tag):
            return {tag, *(nx.ancestors(self.heirs, tag) if tag in self.heirs else ())}

        tag, what, value = fact
        values = forebears(value) if what in (IS_A, PART_OF, RELATED_TO) else {value}
        subjects = {tag} if what == "is" else forebears(tag)
        return any((subject, what, one) in self.meant for subject in subjects for one in values)


class Curator:
    def __init__(self, name, project):
        self.name, self.project, self.chance = name, project, project.chance
        self.clone = project.folder.with_name(name)
        git(project.folder, "worktree", "add", "-q", "--detach", self.clone, "main")
        Workspace.import_file(self.clone / project.file, self.clone.with_name(f"{name}'s workspace"))
        self.workspace = Workspace(self.clone.with_name(f"{name}'s workspace"))
        project.meant |= facts_of(self.workspace)
        self.wanted = {}  # from a fact to whether it should hold, and the proposal that says so
        self.aims = defaultdict(set)  # from a proposal to the facts that it is about
        self.retired = set()  # with their replacements
        self.tags = {}  # from a proposal to the concepts that it named

    def act(self):
        actions = {self.edit: 12, self.undo: 2, self.decide: 2, self.push: 4, self.pull: 3, self.merge: 3, self.look: 1}
        self.chance.choices(list(actions), list(actions.values()))[0]()

    def edit(self):
        with suppress(RefusedError, InputError):
            self._noting(self._random_change())

    def undo(self):
        entries = [item.entry for item in self.workspace.changes.newest(12) if item.can_be_undone]
        if entries:
            entry, before = self.chance.choice(entries), facts_of(self.workspace)
            with suppress(RefusedError):
                [made] = self.workspace.undoing.undo(entry.revision, self.name)
                self._note(
                    made.summary.replace("Undid", "Undo once more"),
                    before,
                    made.proposal,
                    is_undo=made.kind == "revert",
                )

    def decide(self):
        """On what an import has put back."""
        workspace, before = self.workspace, facts_of(self.workspace)
        for proposal in [one for one in workspace.queue.find() if one.returned][:3]:
            if self.chance.random() < 0.2 or (
                proposal.claim.kind == "concept" and any(tag == tag_of(proposal.claim.text) for tag, *_ in before)
            ):
                workspace.decisions.reject([proposal.id], self.name)
                self.project.log.append(f"{self.name} rejects {proposal.id}")
            elif workspace.decisions.accept([proposal.id], self.name)[0].revision:
                self._note(f"accepts {proposal.id}", before, proposal.id)
                before = facts_of(workspace)

    def push(self):
        self.workspace.export(self.clone / self.project.file)
        if not git(self.clone, "commit", "-qam", "Work", check=False).returncode:
            git(self.clone, "branch", branch := f"{self.name}-{len(self.project.branches)}")
            self.project.branches.append(branch)
            self.project.log.append(f"{self.name} pushes {branch}")
            if self.chance.random() < 0.3:
                self._import(branch)

    def merge(self):
        if self.project.branches:
            self.project.merge(self.chance.choice(self.project.branches[-2:]))

    def pull(self):
        self._import("main")

    def look(self):
        """At any pull request, old or new."""
        self._import(self.chance.choice(["main", *self.project.branches]))

    def _import(self, branch):
        git(self.clone, "checkout", "-q", "--detach", branch)
        result = Workspace.import_file(self.clone / self.project.file, self.workspace.path, force=True)
        self.project.log.append(f"{self.name} imports {branch}: {result.warnings}")
        self.check()

    def check(self):
        workspace, facts = self.workspace, facts_of(self.workspace)
        live = Counter(tag_of(workspace.concepts.label(iri)) for iri in workspace.concepts.iris(retired=False))
        listed = [*workspace.queue.find(), *workspace.queue.find(Status.REJECTED)]
        queued = {proposal.id for proposal in listed} | {proposal.claim.text for proposal in listed}
        # When an import retires a concept again, it passes on whatever that has by then.
        excused = queued | {number for number, tags in self.tags.items() if self.retired & {*tags}}
        faults = {
            "meant by nobody": [fact for fact in facts if not self.project.was_meant(fact)],
            "there twice": [tag for tag, times in live.items() if times > 1],
            "about other concepts": [
                number for number, tags in self.tags.items() if {*self._tags(number)} - {*tags, None}
            ],
            "lost": [
                (fact, *want)
                for fact, want in self.wanted.items()
                if (fact in facts) != want[0] and want[1] not in (queued if fact[1] == "is" else excused)
                # The label of an undone rename may live on in a colleague's "obsolete ...".
                if not (str(want[1]).startswith("Undo once more: Renamed") and (fact[0], "is", "retired") in facts)
            ],
            "waiting": workspace.decisions.waiting(),
        }
        assert not any(faults.values()), "\n".join([f"{[one for one in faults.items() if one[1]]}", *self.project.log])

    def _random_change(self):
        chance, word = self.chance, self.project.word()
        concepts, editing, queue = self.workspace.concepts, self.workspace.editing, self.workspace.queue
        live = concepts.iris(retired=False)
        # Mostly the newest, whose IDs are in dispute.
        one, other = (chance.choice(live[-3:] if chance.random() < 0.6 else live) for _ in range(2))
        edge, label = chance.choice(concepts.all_edges() or [(one, IS_A, other)]), concepts.label(one)
        name, synonym = chance.choice(concepts.live_names()), concepts.profile.synonym
        language = concepts.profile.language_tag and "@en"
        changes = [
            *[lambda: queue.concept_claim(word, other)] * 4,
            lambda: queue.claim(one, chance.choice([IS_A, PART_OF, RELATED_TO]), other),
            lambda: queue.claim(one, "synonym", word),
            lambda: Change(AddMapping(one, f"https://other.example/{word}")),
            lambda: queue.claim(one, "comment", word),
            lambda: editing.remove_relation(*edge),
            lambda: editing.move(edge[0], edge[2], other, edge[1]),
            lambda: editing.remove_name(*name),
            lambda: editing.label(one, f"{tag_of(label)} {word[:2]}", old=label, keep_old=chance.random() < 0.5),
            lambda: editing.define(one, word, old=concepts.definition(one) or ""),
            lambda: f'INSERT DATA {{ <{one}> <{synonym}> "{word}"{language} }}',
            *[lambda: editing.retire(one, chance.choice(["", other])), lambda: editing.merge(one, other)]
            * (len(live) > 5),
        ]
        return chance.choice(changes)()

    def _noting(self, change):
        workspace, before, revision = self.workspace, facts_of(self.workspace), self.workspace.revision
        if isinstance(change, str):
            workspace.update(change, self.name)
        elif workspace.editing.make(change, self.name).outcome is not Outcome.COMMITTED:
            return
        if workspace.revision != revision:
            entry = workspace.history()[-1]
            self.tags[entry.proposal] = tags = self._tags(entry.proposal)
            changed = before ^ facts_of(workspace)
            if not isinstance(change, str) and change.relation in ("retire", "merge"):
                # The rest follows from what the concept has at the time.
                changed = {(tags[0], "is", "retired")}
                self.retired.update(tags)
                self.project.heirs.add_edges_from((tags[0], heir) for heir in tags[1:])
            elif entry.concept:  # reviewers may rename, move and retire it
                changed = {(tags[0], "is", "there")}
            self.aims[entry.proposal] = changed
            self._note(entry.summary, before, entry.proposal)

    def _note(self, summary, before, proposal, is_undo=False):
        project, after = self.project, facts_of(self.workspace)
        project.log.append(f"{self.name}, {proposal}: {summary}")
        project.meant |= after
        retired = {tag for tag, _, value in project.meant if value == "retired"}
        project.heirs.add_edges_from((tag, up) for tag, what, up in project.meant if what == IS_A and tag in retired)
        for fact in before ^ after:
            self.wanted.pop(fact, None)
            # A colleague may state an edge again, or retire a concept too, without knowing of the undo.
            is_own = not is_undo or (fact[1] in ("name", "definition", "mapping", "comment") and fact in before)
            if fact in self.aims[proposal] and is_own:
                self.wanted[fact] = fact in after, summary if is_undo else proposal

    def _tags(self, proposal):
        """None stands for a concept that an update has deleted."""
        iris, concepts = self.workspace.queue.claim_of(proposal).iris, self.workspace.concepts
        return [tag_of(concepts.label(iri)) if iri in concepts or is_placeholder(iri) else None for iri in iris]
