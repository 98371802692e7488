import pytest

from kg.model.concept import Name
from learners.extraction.candidates import KnownNames
from learners.names import contradicts
from learners.ontology import Ontology


def new_terms(material):
    return {candidate.text for candidate in material.unknown}


def statements(material):
    label, corpus = material.ontology.label, material.corpus
    return {
        (label(subject), relation.rpartition("/")[2], label(target))
        for subject, links in corpus.about_concepts.items()
        for relation, target in links
    }


def test_only_real_terms_become_candidates(material_of):
    sentences = [
        "We bought several excellent splash cymbals.",
        "A typical violin is heard.",
        "The bow of the violin broke, and the drums of the snare were silent.",
        "The cymbal problem remains.",
        "They sell large and small gongs.",
        "The xylo-phone and the xylophone are loud.",
    ]
    found = new_terms(material_of(" ".join(sentences), " ".join(reversed(sentences))))
    assert "splash cymbal" in found
    unwanted = {
        "excellent splash cymbal",
        "typical violin",
        "cymbal problem",
        "small gong",
        "small gongs",
        "xylo-phone",
    }
    assert not found & {*unwanted, "splash cymbals", "drums of the snare"}


def test_a_plural_in_title_case_does_not_give_the_spelling(material_of):
    texts = "Smith wrote Splash Cymbals in Europe.", "We bought two splash cymbals.", "He sells splash cymbals."
    assert "splash cymbal" in new_terms(material_of(*texts))


def test_no_term_runs_across_an_identifier_or_a_link(material_of):
    text = "We tune the snare (MI:0001) rim screws and the violin https://example.org peg boxes."
    material = material_of(text, f"Again: {text}")
    assert "rim screws" in new_terms(material) or "rim screw" in new_terms(material)
    assert not [
        spelling for term in material.corpus.terms.values() for spelling, _ in term.spellings if ":" in spelling
    ]


def test_inflected_reordered_and_retired_names_are_known():
    known = KnownNames(["snare drum", "obsolete basset horn", "hi-hat", "organ (music)", "bass_clarinet"])
    assert all(name in known for name in ("Snare Drums", "drum of the snare", "basset horn", "hihat", "organs"))
    assert "bass clarinet" in known
    assert "snare" not in known


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The celesta is a keyboard instrument.", {("celesta", "is-a", "keyboard instrument")}),
        ("The celesta is not a keyboard instrument.", set()),
        ("The celesta may be a keyboard instrument.", set()),
        ("We asked whether the celesta is a keyboard instrument.", set()),
        ("The celesta is a non-keyboard instrument.", set()),
        ("The frog is part of the bow.", {("frog", "part-of", "bow")}),
        ("The oboe is made of grenadilla.", {("oboe", "madeOf", "grenadilla")}),
        ("The oboe is not made of grenadilla.", set()),
        ("Celesta\n\nA keyboard instrument that rings.", {("celesta", "is-a", "keyboard instrument")}),
    ],
)
def test_sentences_state_relations_unless_they_deny_or_doubt_them(material_of, text, expected):
    assert statements(material_of(text)) == expected


def test_an_abbreviation_means_what_its_own_document_says(material_of):
    material = material_of(
        "The snare drum (SD) is loud. The SD is part of the drum kit.",
        "The standard deviation (SD) is small. The SD is part of the bagpipe.",
    )
    assert statements(material) == {("snare drum", "part-of", "drum kit")}
    assert set(material.corpus.short_forms["SD"]) == {"drum snare", "deviation standard"}


def test_a_quote_marks_the_term_where_it_stands(material_of):
    material = material_of("Notes\n\nWe  bought a splash\ncymbal today.")
    (quote,) = material.corpus.quotes(material.corpus.terms["cymbal splash"].support)
    assert [quote.quote[start:end] for start, end in quote.marks] == ["splash\ncymbal"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("non-pitched drum", "pitched drum", True),
        ("nonpitched drum", "pitched drum", True),
        ("unpitched drum", "pitched drum", True),
        ("left pedal", "right pedal", True),
        ("hypertension", "hypotension", True),
        ("large non-pitched drum", "non-pitched drum", False),
        ("left-to-right sweep", "right sweep", False),
        ("bass drum", "drum", False),
    ],
)
def test_opposites_are_told_apart(one, other, expected):
    assert contradicts(one, other) == contradicts(other, one) == expected


def test_a_british_spelling_names_the_same_concept():
    names = [Name(text, text, "en", "label") for text in ("tone color", "synthesizer", "anemia", "fiber", "fir")]
    ontology = Ontology.tidied(names, [], {})
    found = [ontology.concept_spelt(text) for text in ("Tone colours", "synthesiser", "anaemia", "fibre", "fire")]
    assert found == ["tone color", "synthesizer", "anemia", "fiber", None]


@pytest.mark.parametrize(
    ("name", "other"),
    [("type", "type A"), ("key", "key a"), ("C", "C++"), ("C++", "C#"), ("left-to-right sweep", "right-to-left sweep")],
)
def test_a_letter_a_sign_or_a_direction_makes_another_name(name, other):
    assert other not in KnownNames([name])
    assert other in KnownNames([other])
