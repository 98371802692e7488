"""Proposals by the fields of a selection."""

import json
from collections import Counter
from collections.abc import Collection

from kg.model.proposal import CURATOR, Status
from kg.model.selection import Selection
from kg.storage.database import Database

_LEARNER = f"iif(learner LIKE '{CURATOR}%', '{CURATOR.rstrip(':')}', learner)"
_WITHIN = "IN (SELECT value FROM json_each(:within))"
_CONDITIONS = {
    "kind": "kind = :kind",
    "learner": f":learner IN (learner, {_LEARNER})",
    "about": "(subject = :about OR object = :about)",
    "within": f"(+subject {_WITHIN} OR +object {_WITHIN})",
    "document": "id IN (SELECT proposal FROM evidence JOIN documents d ON d.id = document WHERE digest = :document)",
}


class ProposalListing:
    """The IDs and counts behind the queue's lists and plots. Edits by hand are not among them."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def numbers(self, selection: Selection, within: Collection[str] | None = None) -> list[int]:
        """In no order. Confidences, verdicts and branches change all the time, so the caller works those out."""
        values = vars(selection) | {"within": None if within is None else json.dumps(list(within))}
        # The plus keeps SQLite from going through the whole queue for the few proposals on one concept or document.
        conditions = [f"{'+' * bool(selection.about or selection.document)}status = :status"]
        conditions += ["origin != 'edit'"] * (selection.status not in (Status.PENDING, Status.REJECTED))
        conditions += (text for key, text in _CONDITIONS.items() if values[key] is not None)
        query = f"SELECT json_group_array(id) FROM proposals WHERE {' AND '.join(conditions)}"  # quicker than rows
        return json.loads(self._db.connection.execute(query, values).fetchone()[0])  # type: ignore[no-any-return]

    def learners(self) -> list[str]:
        return self._db.column(f"SELECT DISTINCT {_LEARNER} FROM proposals ORDER BY 1")

    def fates(self) -> dict[str, Counter[str]]:
        """For each learner, how many of its proposals were accepted, amended and then accepted, or rejected."""
        amended = "EXISTS (SELECT 1 FROM proposals first WHERE overruled AND successor = p.id)"
        query = (
            f"SELECT learner, iif(status = 'accepted' AND {amended}, 'amended', status), count(*) FROM proposals p"
            f" WHERE status IN ('accepted', 'rejected') AND learner NOT LIKE '{CURATOR}%' GROUP BY 1, 2"
        )
        fates: dict[str, Counter[str]] = {}
        for learner, fate, count in self._db.execute(query):
            fates.setdefault(learner, Counter())[fate] = count
        return fates
