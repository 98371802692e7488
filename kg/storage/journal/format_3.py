"""From workspace format 2 to 3, in which proposals and edits are one kind of change, and rejections are history."""

import json
import sqlite3
from typing import Any
from urllib.parse import quote

from kg.storage.database import Database

_BEFORE = """
CREATE TABLE concept_keys (key TEXT PRIMARY KEY, iri TEXT NOT NULL);
CREATE INDEX concept_keys_by_iri ON concept_keys (iri);
ALTER TABLE imports ADD COLUMN needs_rebase INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decisions ADD COLUMN base INTEGER;
ALTER TABLE proposals ADD COLUMN change TEXT NOT NULL DEFAULT '';
ALTER TABLE proposals ADD COLUMN origin TEXT NOT NULL DEFAULT 'queue';
UPDATE proposals SET origin = 'alternative' WHERE status IN ('accepted', 'checking')
    AND id IN (SELECT successor FROM proposals WHERE overruled);
ALTER TABLE changes ADD COLUMN kind TEXT NOT NULL DEFAULT 'commit';
ALTER TABLE changes ADD COLUMN repeats INTEGER REFERENCES changes;
ALTER TABLE changes ADD COLUMN is_additive INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN reason TEXT NOT NULL DEFAULT '';
ALTER TABLE changes ADD COLUMN keys TEXT NOT NULL DEFAULT '{}';
UPDATE changes SET kind = 'import' WHERE revision IN (SELECT revision FROM imports);
UPDATE changes SET is_additive = 1, kind = iif(removed = '[]', 'commit', 'revert') WHERE proposal IS NOT NULL;
CREATE INDEX changes_of_ontology ON changes (revision) WHERE kind IN ('import', 'commit', 'revert');
"""
_CLAIM = ("kind", "subject", "relation", "object", "text", "language", "scope", "object_label")
_AWAITED = "urn:ontograft:awaited:"
_ADDITIONS = {
    "relation": ("subject", "relation", "object"),
    "synonym": ("subject", "text", "language", "scope"),
    "concept": ("text", "object", "language", "subject"),
    "mapping": ("subject", "object", "object_label"),
}
# Each edit's fields, and the names that its operation has for them.
_EDITS = {
    "remove-relation": {"relation": "relation", "old": "object"},
    "move": {"relation": "relation", "old": "old", "new": "object"},
    "remove-name": {"old": "text", "language": "language", "scope": "scope"},
    "label": {"old": "old", "new": "text", "language": "language", "scope": "scope"},
    "define": {"old": "old", "new": "text", "language": "language"},
    "retire": {"new": "object"},
    "merge": {"new": "object"},
}


def to_format_3(journal: Database) -> None:
    journal.run_script(_BEFORE)
    _convert_claims(journal)
    _record_rejections(journal)
    for column in ("text", "language", "scope", "object_label"):
        journal.execute(f"ALTER TABLE proposals DROP COLUMN {column}")
    _convert_edits(journal)
    _link_repeats(journal)


def _convert_claims(journal: Database) -> None:
    """A concept without an ID was known by its label alone, and that becomes its key."""
    for row in journal.execute("SELECT * FROM proposals").fetchall():
        subject = row["subject"] or _awaiting(journal, row)
        change = json.dumps(_addition({**row, "subject": subject}))
        journal.execute("UPDATE proposals SET change = ?, subject = ? WHERE id = ?", change, subject, row["id"])
    for end in ("subject", "object"):
        named = f"SELECT iri FROM concept_keys WHERE concept_keys.key = {end}"
        journal.execute(f"UPDATE proposals SET {end} = ({named}) WHERE EXISTS ({named})")
    for number, alternatives in journal.execute("SELECT proposal, alternatives FROM options").fetchall():
        readings = [(_addition(dict(zip(_CLAIM, claim, strict=True))), c) for claim, c in json.loads(alternatives)]
        journal.execute("UPDATE options SET alternatives = ? WHERE proposal = ?", json.dumps(readings), number)


def _addition(claim: dict[str, Any]) -> list[dict[str, str]]:
    return [{"action": f"add-{claim['kind']}"} | {key: claim[key] for key in _ADDITIONS[claim["kind"]] if claim[key]}]


def _awaiting(journal: Database, concept: sqlite3.Row) -> str:
    """The placeholder of a concept that has no ID. If it had one, its earlier commits and proposals lead to it."""
    key = _AWAITED + quote(concept["text"])
    had = journal.column("SELECT concept FROM changes WHERE proposal = ? ORDER BY revision", concept["id"])
    name = f"{key}#{had[-1] if had else concept['language']}"
    if had or journal.value("SELECT 1 FROM proposals WHERE subject = ?1 OR object = ?1", key):
        journal.execute(f"INSERT OR {'REPLACE' if had else 'IGNORE'} INTO concept_keys VALUES (?, ?)", key, name)
    for iri in set(had):
        journal.execute(
            "UPDATE changes SET keys = json_patch(keys, json_object(?1, ?2))"
            " WHERE revision IN (SELECT revision FROM touched WHERE iri = ?1) AND revision < coalesce((SELECT"
            " min(revision) FROM imports WHERE revision > (SELECT max(revision) FROM changes WHERE concept = ?1)"
            "), 1e18)",
            *(iri, key),
        )
    return name


def _record_rejections(journal: Database) -> None:
    """Those that stand. They get the next numbers, and keep their times."""
    journal.execute(
        "INSERT INTO changes (kind, added, removed, unchecked, is_edit, is_exact, time, author, summary, proposal,"
        " batch, reason) SELECT 'rejection', '[]', '[]', 0, 0, 0, time, curator,"
        " 'Rejected: ' || coalesce('“' || text || '”', 'a ' || kind) || ', proposal ' || p.id,"
        " p.id, batch, coalesce(d.reasons ->> 0, '') FROM proposals p"
        " JOIN decisions d ON d.id = (SELECT max(id) FROM decisions WHERE proposal = p.id)"
        " WHERE status = 'rejected' ORDER BY d.id"
    )


def _convert_edits(journal: Database) -> None:
    """Each becomes a proposal, to which its undos and its repeats after imports belong."""
    made: dict[int, tuple[int, bool]] = {}  # by revision: the proposal, and whether it was reverted
    for row in journal.execute("SELECT * FROM decisions WHERE edit IS NOT NULL ORDER BY id").fetchall():
        edit, outcome = json.loads(row["edit"]), row["outcome"]
        if row["repeats"]:
            proposal, reverts = made[row["repeats"]]
        elif edit["undoes"] and outcome != "checking":
            proposal, reverts = made[edit["undoes"]][0], not made[edit["undoes"]][1]
        else:
            proposal, reverts = _new_edit(journal, edit, row["curator"]), False
        update = "UPDATE decisions SET proposal = ?, edit = ?, base = ? WHERE id = ?"
        journal.execute(update, proposal, edit["summary"], edit["revision"], row["id"])
        if revision := row["revision"]:
            made[revision] = proposal, reverts
            update = "UPDATE changes SET proposal = ?, kind = ? WHERE revision = ?"
            journal.execute(update, proposal, "revert" if reverts else "commit", revision)
            journal.execute(
                "UPDATE proposals SET status = ? WHERE id = ?", "archived" if reverts else "accepted", proposal
            )
        elif outcome == "checking" and not reverts:
            journal.execute("UPDATE proposals SET status = 'checking' WHERE id = ?", proposal)
    # An ontology with another ID prefix was put in place of theirs.
    prefix = "(SELECT profile ->> 'id_prefix' FROM imports WHERE revision <= {} ORDER BY revision DESC)"
    own, latest = prefix.format("c.revision"), prefix.format("revision")
    journal.execute(
        "UPDATE proposals SET status = 'archived' WHERE origin = 'edit' AND id IN (SELECT proposal FROM"
        f" (SELECT proposal, max(revision) AS revision FROM changes GROUP BY 1) c WHERE {own} != {latest})"
    )


def _new_edit(journal: Database, edit: dict[str, Any], curator: str) -> int:
    if fields := _EDITS.get(edit["action"]):
        operation = {"action": edit["action"], "subject": edit["subject"]} | {
            new: edit[old] for old, new in fields.items()
        }
        operation["is_for_retired"] = edit["action"] in ("label", "define")  # format 2 did not note whether it was
    else:
        operation = {"action": "update", "text": edit["summary"], "delta": edit["delta"]}
    number: int = journal.value(
        "INSERT INTO proposals (status, origin, confidence, kind, subject, relation, object, learner, change)"
        " VALUES ('archived', 'edit', 1, ?, ?, ?, ?, ?, ?) RETURNING id",
        "definition" if edit["action"] == "define" else "edit",
        *(operation.get(name, "") for name in ("subject", "relation", "object")),
        *(f"curator:{curator}", json.dumps([operation])),
    )
    return number


def _link_repeats(journal: Database) -> None:
    # A waiting redo named the undo, and now names the commit that it makes again.
    journal.execute(
        "UPDATE decisions AS d SET repeats = (SELECT max(revision) FROM changes WHERE proposal = d.proposal"
        " AND kind = 'commit') WHERE outcome = 'checking' AND repeats IS NOT NULL AND edit IS NULL"
    )
    last: dict[int, tuple[str, int]] = {}  # by proposal: its last kind of entry, and the revision that first made it
    repeated = set(journal.column("SELECT revision FROM decisions WHERE repeats IS NOT NULL"))
    query = "SELECT revision, proposal, kind FROM changes WHERE proposal IS NOT NULL ORDER BY revision"
    for revision, proposal, kind in journal.execute(query).fetchall():
        earlier, first = last.get(proposal, ("", 0))
        if earlier == kind and (kind == "revert" or revision in repeated):
            journal.execute("UPDATE changes SET repeats = ? WHERE revision = ?", first, revision)
        else:
            last[proposal] = kind, revision
