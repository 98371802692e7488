"""Claims about the zoo."""

from kg.curation.changes.additions import AddConcept, AddDefinition, AddRelation, AddSynonym
from kg.model.change import Change, placeholder
from tests.support import EX


def concept(parent, text="pug"):
    return Change(AddConcept(text, EX + parent, "en"))


def new_concept(text, proposed_parent, definition="", references=(), synonyms=(), language="en"):
    """A root, if it has no parent."""
    new, parent = placeholder(text, language), placeholder(proposed_parent, language) if proposed_parent else ""
    return Change(
        AddConcept(text, parent, language),
        *[AddDefinition(new, definition, language, references)] * bool(definition),
        *(AddSynonym(new, name, language) for name in synonyms),
    )


def synonym(owner, text="pug", scope="exact"):
    return Change(AddSynonym(EX + owner, text, "en", scope))


def relation(subject, name, target):
    return Change(AddRelation(EX + subject, EX + name if name == "eats" else name, EX + target))
