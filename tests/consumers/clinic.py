"""A small ontology of disorders, with documents about them."""

import random

from kg.storage.journal.schemes import Example, Scheme
from tests.zoo import PREFIXES

CLINIC = (
    PREFIXES
    + """
:partOf a owl:ObjectProperty .
:Heart a owl:Class ; rdfs:label "heart disease"@en ; rdfs:comment "A fault of the cardiac muscle or its rhythm."@en .
:Infarct a owl:Class ; rdfs:label "infarction"@en ; skos:altLabel "heart attack"@en ; rdfs:subClassOf :Heart .
:Angina a owl:Class ; rdfs:label "angina"@en ; rdfs:subClassOf :Heart ; skos:related :Stent .
:Stent a owl:Class ; rdfs:label "stent"@en .
:Strut a owl:Class ; rdfs:label "strut"@en ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Stent ] .
:Skin a owl:Class ; rdfs:label "skin disease"@en .
:Eczema a owl:Class ; rdfs:label "eczema"@en ; rdfs:subClassOf :Skin .
:Acne a owl:Class ; rdfs:label "acne"@en ; rdfs:subClassOf :Skin .
"""
)
RULES = (
    "class,concept,level\ncardiology,heart disease,High or Middle\ncardiology,stent,any\ndermatology,skin disease,Any\n"
)
_TOPICS = {
    "cardiology": (["infarction", "angina", "a heart attack"], "chest pulse artery breathless catheter".split()),
    "dermatology": (["eczema", "acne"], "itching cream rash elbow ointment".split()),
}


def cases(count, seed=0):
    """Pairs of a class and a text."""
    chance = random.Random(seed)
    for number in range(count):
        disorders, words = _TOPICS[label := sorted(_TOPICS)[number % 2]]
        notes = " and ".join(chance.sample(words, 2))
        yield label, f"Patient {number} came in on foot. We found {chance.choice(disorders)}, and noted {notes}."


def table_of(count, seed=0):
    return "text,class\n" + "".join(f'"{text}",{label}\n' for label, text in cases(count, seed))


def by_examples(model, count=40):
    return Scheme("cases", model, examples=tuple(Example(label, "", text) for label, text in cases(count)))
