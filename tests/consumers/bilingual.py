"""A bilingual thesaurus, and models whose output a test can foresee."""

from consumers.translation.languages import LanguagePair
from consumers.translation.memory import TranslationMemory, stored_units
from consumers.translation.terminology import Terminology
from consumers.translation.translator import translate
from tests.zoo import PREFIXES

T5 = "google-t5/t5-small"
NAMES = (
    PREFIXES
    + """
:Money a skos:Concept ; skos:prefLabel "finance"@en, "Finanzwesen"@de .
:Loan a skos:Concept ; skos:prefLabel "loan"@en, "Darlehen"@de, "贷款"@zh ;
    skos:altLabel "credit line"@en, "Kredit"@de ; skos:broader :Money .
:Bank a skos:Concept ; skos:prefLabel "bank"@en, "Geldhaus"@de ; skos:broader :Money .
:Land a skos:Concept ; skos:prefLabel "landscape"@en .
:Shore a skos:Concept ; skos:prefLabel "bank"@en, "Ufer"@de ; skos:broader :Land ; skos:related :Otter .
:River a skos:Concept ; skos:prefLabel "river"@en, "Fluss"@de, "河流"@zh, "河川"@zh-tw ; skos:broader :Land .
:Otter a skos:Concept ; skos:prefLabel "otter"@en, "Fischotter"@de .
:Mouth a skos:Concept ; skos:prefLabel "mouth (of a river)"@en, "Mündung"@de ; skos:broader :River .
:Lips a skos:Concept ; skos:prefLabel "mouth"@en, "Mund"@de .
:Goods a skos:Concept ; skos:prefLabel "goods"@en, "Güter"@de .
:Commons a skos:Concept ; skos:prefLabel "public goods"@en, "öffentliche Güter"@de .
:Beaver a skos:Concept ; skos:prefLabel "beaver"@en .
:Sign a skos:Concept ; skos:prefLabel "sign"@en, "Schild"@de .
:Fever a skos:Concept ; skos:prefLabel "Fever"@en, "Fieber"@de, "Fièvre"@fr .
"""
)


class Echo:
    """A model that gives what `change` makes of each text."""

    def __init__(self, change=lambda text: text):
        self.change, self.seen = change, []

    def translate(self, texts):
        self.seen += texts
        return [[self.change(text)] for text in texts]

    def length(self, text):
        return len(text.split())

    def can_spell(self, text):
        return "µ" not in text


def translated(workspace, text, target="de", model=None, source="en"):
    pair = LanguagePair.of(source, target)
    memory = TranslationMemory(stored_units(workspace.translations, pair))
    return translate(text, Terminology(workspace, pair), memory, lambda: model or Echo())
