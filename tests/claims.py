"""Claims about the zoo."""

from kg.model.proposal import Claim
from tests.support import EX


def concept(parent, text="pug"):
    return Claim.of_concept(text, EX + parent, "en")


def synonym(owner, text="pug", scope="exact"):
    return Claim.of_synonym(EX + owner, text, "en", scope)


def relation(subject, name, target):
    return Claim.of_relation(EX + subject, EX + name if name == "eats" else name, EX + target)
