"""Any BCP 47 tag works throughout, and a language's name is no tag."""

import pytest

from consumers.translation.languages import is_same_language, tag_of
from kg.errors import InputError
from kg.model.names import is_language_tag
from tests.support import EX, exported
from tests.zoo import PREFIXES


@pytest.mark.parametrize("tag", ["de", "pt-BR", "de-1996", "ca-valencia", "zh-Hant-TW", "es-419", "de-CH-x-zoo"])
def test_a_tag_is_taken(tag):
    assert is_language_tag(tag)


@pytest.mark.parametrize("tag", ["", "english", "German", "e", "de-", "de_DE", "de-a", "de 1996", "x-zoo", "de\n"])
def test_what_is_no_tag_is_refused(tag):
    assert not is_language_tag(tag)


def test_a_name_with_a_variant_is_added_found_and_exported(zoo, cli):
    assert cli("propose", "dog", "synonym", "gos", "--lang", "ca-valencia", "-w", zoo.path).exit_code == 0
    assert cli("accept", 1, "-w", zoo.path).exit_code == 0
    assert [match.iri for match in zoo.lookup("gos", "ca-valencia")] == [EX + "Dog"]
    assert b'"gos"@ca-valencia' in exported(zoo, "out.ttl")


def test_new_names_carry_the_variant_that_the_file_uses(load, cli):
    workspace = load(PREFIXES + ':Fluss a owl:Class ; rdfs:label "Fluss"@de-1996 .')
    cli("propose", "Fluss", "synonym", "Strom", "-w", workspace.path), cli("accept", 1, "-w", workspace.path)
    assert b'"Strom"@de-1996' in exported(workspace, "out.ttl")


def test_the_settings_take_a_variant_and_refuse_a_word(zoo):
    (zoo.path / "settings.toml").write_text('[ontology]\nlanguage = "de-CH-1996"\n')
    assert (zoo.concepts.profile.language, zoo.concepts.profile.language_tag) == ("de-ch-1996", "de-ch-1996")
    (zoo.path / "settings.toml").write_text('[ontology]\nlanguage = "German"\n')
    with pytest.raises(InputError, match="“German” is no language tag"):
        zoo.lookup("dog")


def test_translation_tells_a_variant_from_a_script_and_from_a_heading():
    assert is_same_language("de-1996", "de")
    assert list(map(tag_of, ["ca-valencia", "de 1996", "de notes", "en def"])) == ["ca-valencia", "de-1996", None, None]
