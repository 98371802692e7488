import json
from pathlib import Path

from kg.model.change import Kind

OTHER = """format-version: 1.2
ontology: band
""" + "".join(
    f"\n[Term]\nid: BAND:{number}\nname: {name}\n"
    for number, name in enumerate(["Violins", "drum, snare", "soprano sax", "left-handed violin", "music stand"])
)


OTHER = """format-version: 1.2
ontology: band
""" + "".join(
    f"\n[Term]\nid: BAND:{number}\nname: {name}\n"
    for number, name in enumerate(["Violins", "drum, snare", "soprano sax", "left-handed violin", "music stand"])
)


def test_align_maps_equal_and_synonymous_names_and_nothing_else(example, cli, brief_training):
    Path("band.obo").write_text(OTHER)
    result = json.loads(cli("align", "band.obo", "-w", example.path, "--json").stdout)
    found = {
        p.claim.object_label: example.concepts.label(p.claim.subject) for p in example.queue.find(kind=Kind.MAPPING)
    }
    assert found == {"Violins": "violin", "drum, snare": "snare drum", "soprano sax": "soprano saxophone"}
    assert result["proposals"] == 3


def test_an_ontology_is_not_aligned_with_itself(zoo, cli):
    result = cli("align", zoo.source_path, "-w", zoo.path)
    assert (result.exit_code, "no concepts of its own" in result.stderr) == (2, True)
