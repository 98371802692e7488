import pytest

from learners.genus import genus_of


@pytest.mark.parametrize(
    ("definition", "genus"),
    [
        ("A small drum that has jingles.", "small drum"),
        ("A drum played with sticks.", "drum"),
        ("A drum bearing jingles on its rim.", "drum"),
        ("A kind of drum with jingles.", "drum"),
        ("A two-masted sailing vessel whose after mast is short.", "two-masted sailing vessel"),
        ("A light, balloon-shaped sail used downwind.", "light balloon-shaped sail"),
        ("A horizontal spar along the foot of a sail.", "horizontal spar"),
        ("Any sail set forward of the mast.", "sail"),
    ],
)
def test_the_genus_is_the_opening_noun_phrase(definition, genus):
    assert genus_of(definition) == genus
