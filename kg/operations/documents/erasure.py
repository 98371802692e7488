"""Taking documents out of the journal. All but `clear_free_space` belong in one transaction."""

import json
from collections.abc import Collection
from typing import Any

from kg.curation.changes.additions import AddDefinition
from kg.documents.document import Document
from kg.lookup.annotation.words import stems
from kg.model.proposal import CURATOR
from kg.storage.database import AMONG, Database
from kg.storage.folder import Folder

_QUOTED = 0.75  # of a draft's words. A few are added or inflected when it is drafted.
_DOCUMENTS = f"IN (SELECT id FROM documents WHERE digest {AMONG})"


def drop_quotes(folder: Folder, digests: Collection[str], newer: Collection[str]) -> int:
    """With the proposals that have no other, which it counts. A quote that a newer document has too passes to that."""
    journal, given = folder.database, json.dumps(list(digests))
    quoting = json.dumps(journal.column(f"SELECT DISTINCT proposal FROM evidence WHERE document {_DOCUMENTS}", given))
    _pass_on_quotes(folder, given, newer)
    journal.execute(f"DELETE FROM evidence WHERE document {_DOCUMENTS}", given)
    _drop_drafts(folder, quoting)
    alone = f"id {AMONG} AND instr(learner, ?2) != 1 AND NOT EXISTS (SELECT 1 FROM evidence WHERE proposal = p.id)"
    unsupported = journal.column(
        f"SELECT id FROM proposals p WHERE {alone} AND status NOT IN ('accepted', 'checking')"
        " AND NOT EXISTS (SELECT 1 FROM changes WHERE proposal = p.id AND kind = 'commit')",
        *(quoting, CURATOR),
    )
    numbers = json.dumps(unsupported)
    journal.execute(f"UPDATE proposals SET successor = NULL WHERE successor {AMONG}", numbers)
    journal.execute(
        f"DELETE FROM touched WHERE revision IN (SELECT revision FROM changes WHERE proposal {AMONG})", numbers
    )
    for table in ("options", "signals", "decisions", "comments", "changes"):
        journal.execute(f"DELETE FROM {table} WHERE proposal {AMONG}", numbers)
    journal.execute(f"DELETE FROM proposals WHERE id {AMONG}", numbers)
    # The history refers to one that was accepted and undone, so it only leaves the queue.
    archiving = "UPDATE proposals AS p SET status = 'archived', key = NULL, topic = NULL, overruled = 0"
    archiving += f" WHERE {alone} AND status = 'pending'"
    return len(unsupported) + journal.execute(archiving, quoting, CURATOR).rowcount


def _drop_drafts(folder: Folder, proposals: str) -> None:
    """A draft definition is a document's own words, so it goes with the last quote that has them."""
    journal = folder.database
    query = "SELECT id, change, alternatives FROM proposals LEFT JOIN options ON proposal = id"
    query += f" WHERE id {AMONG} AND instr(learner, ?2) != 1 AND status NOT IN ('accepted', 'checking')"
    query += " AND NOT EXISTS (SELECT 1 FROM changes WHERE proposal = id AND kind = 'commit')"
    for number, change, alternatives in journal.execute(query, proposals, CURATOR).fetchall():
        quotes = [set(stems(one)) for one in journal.column("SELECT quote FROM evidence WHERE proposal = ?", number)]
        if not (kept := _without_drafts(json.loads(change), quotes)):
            journal.execute("DELETE FROM evidence WHERE proposal = ?", number)
            continue
        # A number never passes to another reading, so one that is emptied stays, withdrawn.
        readings = [(_without_drafts(stored, quotes), p) for stored, p in json.loads(alternatives or "[]")]
        readings = [(stored, p) if stored else (kept, None) for stored, p in readings]
        journal.execute("UPDATE proposals SET change = ? WHERE id = ?", json.dumps(kept), number)
        journal.execute("UPDATE options SET alternatives = ? WHERE proposal = ?", json.dumps(readings), number)


def _without_drafts(operations: list[dict[str, Any]], quotes: Collection[set[str]]) -> list[dict[str, Any]]:
    def is_quoted(text: str) -> bool:
        words = set(stems(text))
        return any(len(words & quote) >= _QUOTED * len(words) for quote in quotes)

    return [one for one in operations if one["action"] != AddDefinition.action or is_quoted(one["text"])]


def _pass_on_quotes(folder: Folder, digests: str, newer: Collection[str]) -> None:
    journal = folder.database
    rows = journal.execute(f"SELECT id, digest FROM documents WHERE digest {AMONG}", json.dumps(list(newer)))
    documents = {number: folder.library.get(digest) for number, digest in rows}
    quotes = journal.column(f"SELECT DISTINCT quote FROM evidence WHERE document {_DOCUMENTS}", digests)
    for quote in quotes:
        if number := next((number for number, document in documents.items() if quote in document.text), None):
            page = documents[number].page_at(documents[number].text.index(quote))
            update = (
                f"UPDATE OR IGNORE evidence SET document = ?2, page = ?3 WHERE document {_DOCUMENTS} AND quote = ?4"
            )
            journal.execute(update, digests, number, page, quote)


def drop_examples(journal: Database, digests: Collection[str]) -> int:
    examples = journal.execute("SELECT rowid, text FROM class_examples")
    same = [number for number, text in examples if Document("", text).digest in digests]
    journal.execute(f"DELETE FROM class_examples WHERE rowid {AMONG}", json.dumps(same))
    journal.execute(
        "DELETE FROM schemes WHERE name NOT IN (SELECT scheme FROM class_examples UNION SELECT scheme FROM class_rules)"
    )
    return len(same)


def drop_documents(folder: Folder, digests: Collection[str], paths: Collection[bytes]) -> None:
    """`paths` are files that others have replaced. One that loses documents is read anew when it is given."""
    journal, given = folder.database, json.dumps(list(digests))
    for path in paths:
        journal.execute("DELETE FROM files WHERE path = ?", path)
        journal.execute("DELETE FROM classified_files WHERE path = ?", path)
    touched = f"id IN (SELECT file FROM classified_documents WHERE digest {AMONG})"
    journal.execute(f"UPDATE classified_files SET stamp = substr(stamp, 1, 64) WHERE {touched}", given)
    journal.execute(f"DELETE FROM classified_documents WHERE digest {AMONG}", given)
    journal.execute("DELETE FROM classified_files WHERE id NOT IN (SELECT file FROM classified_documents)")
    folder.library.delete(journal.column(f"SELECT id FROM documents WHERE digest {AMONG}", given))


def clear_free_space(journal: Database) -> None:
    for copy in journal.path.parent.glob("journal.format-*"):  # which a migration has left
        copy.unlink()
    journal.clear_free_space()
