import pytest

from learners.extraction.candidates import KnownNames


def new_terms(inputs):
    return {candidate.text for candidate in inputs.unknown}


def relations(inputs):
    label, corpus = inputs.ontology.label, inputs.corpus
    return {
        (label(subject), relation.rpartition("/")[2], label(target))
        for subject, extracted in corpus.concept_relations.items()
        for relation, target in extracted
    }


def test_a_known_name_a_broken_word_and_a_fragment_are_no_candidates(inputs_of):
    sentences = [
        "We bought splash cymbals, and the splash cymbal cracked.",
        "The drums of the snare were silent.",
        "The xylo-phone and the xylophone are loud.",
        "A glass harmonica case is heavy.",
    ]
    found = new_terms(inputs_of(" ".join(sentences), " ".join(reversed(sentences))))
    assert {"splash cymbal", "glass harmonica case"} <= found
    assert not found & {"xylo-phone", "splash cymbals", "drums of the snare", "harmonica case"}


def test_a_plural_in_title_case_does_not_give_the_spelling(inputs_of):
    texts = "Smith wrote Splash Cymbals in Europe.", "We bought two splash cymbals.", "He sells splash cymbals."
    assert "splash cymbal" in new_terms(inputs_of(*texts))


def test_no_term_runs_across_an_identifier_or_a_link(inputs_of):
    text = "We tune the snare (MI:0001) rim screws and the violin https://example.org peg boxes."
    inputs = inputs_of(text, f"Again: {text}")
    assert "rim screws" in new_terms(inputs) or "rim screw" in new_terms(inputs)
    assert not [spelling for term in inputs.corpus.terms.values() for spelling, _ in term.spellings if ":" in spelling]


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
def test_sentences_state_relations_unless_they_deny_or_doubt_them(inputs_of, text, expected):
    assert relations(inputs_of(text)) == expected


def test_an_abbreviation_means_what_its_own_document_says(inputs_of):
    inputs = inputs_of(
        "The snare drum (SD) is loud. The SD is part of the drum kit.",
        "The standard deviation (SD) is small. The SD is part of the bagpipe.",
    )
    assert relations(inputs) == {("snare drum", "part-of", "drum kit")}
    assert set(inputs.corpus.short_forms["SD"]) == {"drum snare", "deviation standard"}


def test_a_quote_marks_the_term_where_it_stands(inputs_of):
    inputs = inputs_of("Notes\n\nWe  bought a splash\ncymbal today.")
    (quote,) = inputs.corpus.quotes(inputs.corpus.terms["cymbal splash"].support)
    assert [quote.quote[start:end] for start, end in quote.marks] == ["splash\ncymbal"]


@pytest.mark.parametrize(
    ("name", "other"),
    [("type", "type A"), ("key", "key a"), ("C", "C++"), ("C++", "C#"), ("left-to-right sweep", "right-to-left sweep")],
)
def test_a_letter_a_sign_or_a_direction_makes_another_name(name, other):
    assert other not in KnownNames([name])
    assert other in KnownNames([other])
