from kg.documents.document import Document
from kg.lookup.recogniser import Recogniser
from kg.lookup.words import stem
from kg.model.concept import Name
from tests.support import EX


def test_mentions_follow_the_documents(zoo):
    def mentions():
        return [(one.document, one.quote, one.marks) for one in zoo.mentions.of(zoo.concepts.names_of(EX + "Dog"))]

    assert mentions() == []
    zoo.library.add_documents([Document("a", "Dogma is old. Two dogs bark. A dog too."), Document("b", "Dogged work.")])
    assert mentions() == [("a", "Two dogs bark.", ((4, 8),))]
    zoo.library.add_documents([Document("c", "x " * 400 + "Hound")])
    assert [mention[0] for mention in mentions()] == ["a", "c"]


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
