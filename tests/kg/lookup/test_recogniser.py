import random
import unicodedata
from itertools import pairwise

import pytest

from kg.lookup.annotation.recogniser import Recogniser
from kg.lookup.annotation.words import stem
from kg.model.concept import Name


def recognised(text):
    names = ["dog", "sled dog", "All", "AS", "organ (music)", "Pan's pipe"]
    mentions = list(Recogniser(Name(name, name, "en", "label") for name in names).find(text))
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    return [mention.iri for mention in mentions]


def test_the_recogniser_takes_the_longest_name_through_inflection():
    assert recognised("Sled-dogs, organs and Pan’s pipes") == ["sled dog", "organ (music)", "Pan's pipe"]
    assert recognised("A sled. Dogs pull the sled, dogs rest.") == ["dog", "dog"]


def test_the_recogniser_takes_no_common_word_for_a_name():
    assert recognised("All of them, as AS shows, are organic") == ["AS"]


def test_plurals_share_a_stem_with_their_singular():
    pairs = "body/bodies box/boxes leaf/leaves valve/valves virus/viruses cause/causes stenosis/stenoses tooth/teeth"
    pairs += (
        " larva/larvae glass/glasses headache/headaches piano/pianos dose/doses oboe/oboes groove/grooves half/halves"
    )
    assert [pair for pair in pairs.split() if len(set(map(stem, pair.split("/")))) > 1] == []


def names_in(concepts):
    """Each concept is written `label|synonym@language`, and its label is its IRI."""
    for concept in concepts:
        names = [name.partition("@")[::2] for name in concept.split("|")]
        yield from (Name(names[0][0], *name, "exact" if rank else "label") for rank, name in enumerate(names))


def annotated(concepts, text, **options):
    mentions = Recogniser(names_in(concepts)).annotate(text, str, **options)
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    return [(mention.text, mention.iri) for mention in mentions]


def wordings(concepts, text):
    return [(one.text, one.wording) for one in Recogniser(names_in(concepts)).annotate(text, str)]


@pytest.mark.parametrize(
    ("name", "text", "wording"),
    [
        ("Café au lait spot", "CAFE-AU-LAIT SPOT", "exact"),
        ("café", unicodedata.normalize("NFD", "café"), "exact"),
        ("fibrosis", "ﬁbro\xadsis", "inflected"),
        ("sled dog", "sled\r\ndogs", "inflected"),
        ("sled dog", "sled** dog", "exact"),
        ("E. coli", "E. coli", "exact"),
        ("poly(A)", "poly(A)", "exact"),
        ("C++", "C++", "exact"),
        ("DNA", "ＤＮＡ", "exact"),
        ("ox", "ox", "exact"),
        ("nevus", "naevi", "respelt"),
        ("ganglion", "ganglia", "respelt"),
        ("matrix", "matrices", "respelt"),
        ("tumor", "tumours", "respelt"),
        ("preauricular pit", "pre-auricular pits", "inflected"),
        ("carcinoma", "carci-\nnoma", "inflected"),
        ("brain stem", "brainstem", "respelt"),
        ("IL2", "IL-2", "inflected"),
        ("Abnormality of the thumb", "thumb abnormalities", "reworded"),
        ("bladder carcinoma", "carcinoma of the bladder", "reworded"),
        ("thumb hypoplasia", "hypoplastic thumbs", "reworded"),
        ("mandibular stenosis", "stenotic mandible", "reworded"),
        ("Carcinoma, basal cell", "basal cell carcinoma", "reworded"),
        ("microcephaly", "microcephalic", "reworded"),
        ("absent radius", "absence of the radius", "reworded"),
        ("elevated heart rate", "elevation of heart rate", "reworded"),
        ("apnea", "apnoea", "respelt"),
        ("discoloration", "discolouration", "respelt"),
        ("ionized sulfur", "ionised sulphur", "respelt"),
        ("phalanx", "phalanges", "respelt"),
        ("complex 3", "complex III", "respelt"),
        ("fifth toe", "5th toes", "respelt"),
        ("TNF-alpha", "TNF-α", "respelt"),
        ("NF-κB", "NF-kappaB", "respelt"),
        ("ataxia", "ataxic", "reworded"),
        ("cyanosis", "cyanotic", "reworded"),
        ("abdominal pain", "pain abdominal", "reworded"),
        ("vitamin A deficiency", "deficiency of vitamin A", "reworded"),
        ("Hund@de", "Hunden", "inflected"),
        ("roter Baum@de", "roten Bäumen", "inflected"),
        ("cheval@fr", "chevaux", "inflected"),
        ("cancer du foie@fr", "cancers de foie", "reworded"),
        ("flor@es", "flores", "inflected"),
        ("당뇨병@ko", "당뇨병은", "inflected"),
        ("собака@ru", "Собака", "exact"),
        ("कुत्ता@hi", "कुत्ता", "exact"),
    ],
)
def test_a_name_is_found_in_other_wordings(name, text, wording):
    assert wordings([name], f"😀 1: {text}.") == [(text, wording)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("All", "All of us, all, ALL."),
        ("AS", "As such, as it is. SUCH AS THIS."),
        ("No", "No, no."),
        ("organ", "organic organisms"),
        ("chromosome 10", "chromosome X"),
        ("sled dog", "a dog sled"),
        ("sled dog", "sled\n\ndog; sled, dog; sled. Dog\n- sled\n- dog"),
        ("house dog", "the house of the dog"),
        ("regulation of transport", "transport of regulation"),
        ("change from A to B", "change from B to A"),
        ("renal anomaly", "anomalies of renal function"),
        ("Hodgkin lymphoma", "non-Hodgkin lymphoma"),
        ("vitamin A", "one vitamin a day"),
        ("carpet", "car pet"),
        ("type 12", "type 1-2"),
        ("C++", "C and c"),
        ("dog", "https://example.org/dog"),
        ("pet", "poet"),
        ("short toe", "short to long"),
        ("कुत@hi", "कुत्ता"),
        ("牛奶@zh", "奶牛。牛，奶"),
        ("개@ko", "개발"),
        ("パン@ja", "パンダ"),
    ],
)
def test_a_name_is_not_found_in_other_things(name, text):
    assert annotated([name], text) == []


def test_scripts_without_spaces_are_read():
    concepts = ["糖尿病@zh", "2型糖尿病@zh", "犬@ja", "ウイルス@ja", "DNA"]
    assert annotated(concepts, "他有2型糖尿病和DNA损伤", longest=True) == [("2型糖尿病",) * 2, ("DNA",) * 2]
    assert annotated(concepts, "𠮷田の犬はｳｲﾙｽに") == [("犬", "犬"), ("ｳｲﾙｽ", "ウイルス")]


def test_another_language_s_word_is_not_taken_in_evident_prose():
    concepts = ["animal|Tier@de", "war|Krieg@de", "dog|Canis lupus@la|犬@ja", "space|All@de"]
    assert annotated(concepts, "The top tier of the war is Canis lupus, or 犬.") == [
        ("war", "war"),
        ("Canis lupus", "dog"),
        ("犬", "dog"),
    ]
    assert annotated(concepts, "Das Tier war im All.") == [("Tier", "animal"), ("All", "space")]
    assert annotated(concepts, "All Tiere, war") == [("Tiere", "animal"), ("war", "war")]
    assert annotated(concepts, "Tiere, war", language="de") == [("Tiere", "animal")]


def test_nested_and_ambiguous_names_are_all_given_unless_the_longest_is_asked_for():
    concepts, text = ["sled dog", "dog", "dog food", "a|cur", "b|cur"], "sled dog food; cur"
    assert [iri for _, iri in annotated(concepts, text)] == ["sled dog", "dog food", "dog", "a", "b"]
    assert [iri for _, iri in annotated(concepts, text, longest=True)] == ["sled dog", "a"]


def test_the_plainest_name_wins():
    concepts = ["aid", "syndrome|AIDS", "glass", "spectacles|glasses", "mole", "nevus|mole", "organ", "organ (music)"]
    assert [iri for _, iri in annotated(concepts, "AIDS, aids, glasses, mole, organ")] == [
        *("syndrome", "aid", "spectacles", "mole", "organ")
    ]
    assert annotated(concepts, "mole", among={"nevus"}) == [("mole", "nevus")]


def test_a_list_shares_its_words():
    concepts = ["palmar pit", "plantar pit", "digital pit", "liver cyst", "kidney cyst"]
    assert annotated(concepts, "digital, palmar and plantar pits") == [
        ("digital, palmar and plantar pits", "digital pit"),
        ("palmar and plantar pits", "palmar pit"),
        ("plantar pits", "plantar pit"),
    ]
    assert [iri for _, iri in annotated(concepts, "cysts of the liver or kidney")] == ["kidney cyst", "liver cyst"]
    assert [iri for _, iri in annotated(concepts, "palmar, plantar pits")] == ["palmar pit", "plantar pit"]
    assert annotated(concepts, "palmar and plantar pits", longest=True) == [("plantar pits", "plantar pit")]


def test_synonyms_teach_which_words_stand_for_each_other():
    taught = [f"renal {word}|kidney {word}" for word in ("cyst", "stone", "tumor")]
    assert wordings([*taught, "renal abscess"], "abscesses of the kidney") == [
        ("abscesses of the kidney", "substituted")
    ]
    assert annotated([*taught[2:], "renal abscess"], "kidney abscess") == []
    told_apart = ["renal lobe", "kidney lobe", "renal pole", "kidney pole"]
    assert annotated([*taught, *told_apart, "renal abscess"], "kidney abscess") == []


def test_a_name_within_another_may_be_reworded():
    assert wordings(["arterial stenosis", "renal artery stenosis"], "renal artery stenosis") == [
        ("renal artery stenosis", "exact"),
        ("artery stenosis", "reworded"),
    ]


def test_learners_see_no_rewording():
    recogniser = Recogniser(names_in(["liver cyst", "tumor"]))
    assert list(recogniser.find("cysts of the liver, tumour")) == []
    assert [recogniser.concept_named(text) for text in ("Liver cysts", "large tumor", "")] == ["liver cyst", None, None]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("SD teams. A sled dog (SD) pulls. SDs, SD's, sd, SDX.", ["SD", "sled dog", "SD", "SDs", "SD's"]),
        ("SD (sled dog) and SD", ["SD", "sled dog", "SD"]),
        ("Sled dogs (SDs), one SD", ["Sled dogs", "SDs", "SD"]),
        ("A sled dog (SD), SD. Its standard deviation (SD), SD.", ["sled dog", "SD", "SD"]),
        ("A big sled dog (BSD), BSD", ["sled dog"]),
        ("Angelman syndrome (AS): AS", ["Angelman syndrome", "AS", "AS"]),
        ("Apgar score (AS): AS", []),
        ("Aortic valve stenosis (AS): AS", ["AS", "AS"]),
        ("In situ, fluorescent in situ hybridization (FISH): FISH, fish", ["fish"]),
        ("Deoxyribonucleic acid (DNA): DNA", ["DNA", "DNA"]),
    ],
)
def test_a_text_defines_its_own_abbreviations(text, found):
    concepts = ["sled dog", "Angelman syndrome", "aortic stenosis|AS", "fish", "DNA"]
    mentions = annotated(concepts, text)
    assert [words for words, _ in mentions] == found
    assert len({iri for _, iri in mentions}) <= 1


WORDS = (
    "renal kidney cyst cysts stone tumor tumour liver palmar pit of the and or A AS as non 犬 糖尿 é 1 SD RC".split()
)
GAPS = [*"     -,.()/\n😀\u0301\xad+\ud800", "\r\n", "-\n", " (", ") ", "", "'s "]


def random_concepts(chance):
    def name():
        return " ".join(chance.choices(WORDS[: chance.choice((5, 8, 99))], k=chance.choice((1, 2, 2, 2, 3))))

    return {
        str(iri): list({Name(str(iri), name(), chance.choice(("", "", "", "de")), "exact"): 0 for _ in range(6)})
        for iri in chance.sample(range(20), 12)
    }


def random_text(chance):
    return "".join(chance.choice(WORDS) + chance.choice([*GAPS, *" " * 20]) for _ in range(chance.randrange(60)))[1:]


@pytest.mark.parametrize("seed", range(20))
def test_offsets_are_exact_in_any_text(seed):
    chance = random.Random(seed)
    recogniser = Recogniser(name for names in random_concepts(chance).values() for name in names)
    for text in (random_text(chance) for _ in range(20)):
        mentions, longest = (recogniser.annotate(text, str, longest=longest) for longest in (False, True))
        assert all(one.text == one.text.strip() == text[one.start : one.end] != "" for one in mentions)
        spans = [(one.start, -one.end, one.iri) for one in mentions]
        assert [span[:2] for span in spans] == sorted(span[:2] for span in set(spans))
        assert set(longest) <= set(mentions) and all(one.end <= other.start for one, other in pairwise(longest))
        assert [one.start - 3 for one in recogniser.annotate("😀\n\n" + text, str)] == [one.start for one in mentions]


@pytest.mark.parametrize("seed", range(20))
def test_a_renamed_recogniser_equals_a_new_one_and_leaves_the_old_alone(seed):
    chance, names, recogniser = random.Random(seed), {}, Recogniser()
    text = " ".join(random_text(chance) for _ in range(4))
    for _ in range(4):
        before, old = recogniser.annotate(text, str), recogniser
        change = random_concepts(chance) | {str(chance.randrange(20)): []}
        names, recogniser = names | change, recogniser.renamed(change)
        fresh = Recogniser(name for own in names.values() for name in own)
        assert recogniser.annotate(text, str) == fresh.annotate(text, str)
        assert old.annotate(text, str) == before
