"""Claims about the zoo."""

from kg.curation.changes.additions import AddConcept, AddRelation, AddSynonym
from kg.model.change import Change
from tests.support import EX


def concept(parent, text="pug"):
    return Change(AddConcept(text, EX + parent, "en"))


def synonym(owner, text="pug", scope="exact"):
    return Change(AddSynonym(EX + owner, text, "en", scope))


def relation(subject, name, target):
    return Change(AddRelation(EX + subject, EX + name if name == "eats" else name, EX + target))
