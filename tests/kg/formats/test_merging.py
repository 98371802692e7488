"""Additions go beside their concept, so that two curators' exports merge in git."""

import random
import subprocess

import pytest

from kg.formats.source import SourceFile
from kg.model.axioms import canonical
from tests.support import difference, edit, exported, set_setting
from tests.zoo import PREFIXES, ZOO_XML

WORDS = "ash beech cedar elm fir hazel larch maple oak pine rowan spruce teak walnut yew".split()
ENDINGS = "ttl trig nt nq rdf jsonld owx ofn csv".split()


def trees(words):
    blocks = (
        f':{word.title()} a owl:Class ;\n  rdfs:subClassOf :Tree ;\n  rdfs:label "{word}" .\n\n' for word in words
    )
    return PREFIXES + ':Tree a owl:Class ;\n  rdfs:label "tree" .\n\n' + "".join(blocks)


def unattributed(workspace):
    set_setting(workspace, "ontology", provenance="none")
    return workspace


@pytest.mark.parametrize("ending", ENDINGS)
def test_changes_to_different_concepts_merge(load, ending):
    chance, name = random.Random(ending), f"trees.{ending}"
    workspace = load(base := exported(load(trees(chance.sample(WORDS, len(WORDS)))), name), name)
    paths = [workspace.path.parent / f"{side}-{name}" for side in ("ours", "theirs")]

    def axioms(data):
        return set(map(canonical, SourceFile(paths[0], data).parsed.axioms))

    for _ in range(3):
        for path, words in zip(paths, (WORDS[1:6:2], WORDS[8:13:2]), strict=True):
            one, other, third = chance.sample(words, 3)
            made = [
                edit(workspace, "add", f"{one} sapling", parents=[one], definition="Young."),
                edit(workspace, "label", other, f"{other} tree", old=other),
                edit(workspace, "change", "add-synonym", subject=third, text=f"{third} wood"),
            ]
            workspace.export(path, force=True)
            for decision in reversed(made):
                workspace.undo(decision.revision, "tester")
        merged = subprocess.run(
            ["git", "merge-file", "-p", paths[0], workspace.source_path, paths[1]], capture_output=True
        )
        ours, theirs, before = (axioms(data) for data in (*(path.read_bytes() for path in paths), base))
        assert merged.returncode == 0, merged.stdout.decode()
        assert axioms(merged.stdout) == (ours & theirs) | ((ours | theirs) - before)


def test_an_addition_goes_into_the_block_and_a_new_concept_into_the_files_order(load):
    workspace = unattributed(load(source := trees(WORDS)))
    (
        edit(workspace, "add", "lime", parents=["ash"]),
        edit(workspace, "change", "add-relation", subject="fir", relation="is-a", object="pine"),
    )
    expected = source.replace(
        ":Maple a", ':Lime a owl:Class ;\n  rdfs:subClassOf :Ash ;\n  rdfs:label "lime" .\n\n:Maple a'
    )
    assert exported(workspace, "out.ttl").decode() == expected.replace(
        '  rdfs:label "fir"', '  rdfs:subClassOf :Pine ;\n  rdfs:label "fir"'
    )


def test_in_a_file_without_an_order_a_new_concept_follows_its_parent(load):
    workspace = unattributed(load(trees(random.Random(0).sample(WORDS, len(WORDS)))))
    edit(workspace, "add", "lime", parents=["oak"]), edit(workspace, "add", "aspen", parents=["lime"])
    after = exported(workspace, "out.ttl").decode().partition('"oak" .\n\n')[2]
    assert sorted(block.split()[0] for block in after.split("\n\n")[:2]) == [":Aspen", ":Lime"]


@pytest.mark.parametrize("first", ["alder", "birch"])
def test_a_new_block_gets_the_heading_that_the_owl_api_writes(load, first):
    def block(word):
        iri = f"https://example.org/zoo/{word.title()}"
        label = f"<rdfs:label>{word}</rdfs:label>"
        return f'\t<!-- {iri} -->\n\n\t<owl:Class rdf:about="{iri}">\n\t\t{label}\n\t</owl:Class>\n\n\n'

    def document(words):
        spaces = {"rdf": "1999/02/22-rdf-syntax-ns", "rdfs": "2000/01/rdf-schema", "owl": "2002/07/owl"}
        opening = "".join(f' xmlns:{name}="http://www.w3.org/{path}#"' for name, path in spaces.items())
        return f"<rdf:RDF{opening}>\n{''.join(map(block, sorted(words)))}</rdf:RDF>\n".replace("\n", "\r\n")

    workspace = unattributed(load(document(WORDS), "trees.owl"))
    edit(workspace, "add", first)
    assert exported(workspace, "out.owl").decode() == document([*WORDS, first])


def test_a_prefix_that_is_declared_further_down_is_not_used_above(load):
    workspace = unattributed(load(source := trees(WORDS) + "@prefix late: <https://example.org/late/> .\n"))
    edit(workspace, "change", "add-relation", subject="ash", relation="is-a", object="late:Plant")
    assert "+  rdfs:subClassOf <https://example.org/late/Plant> ;" in difference(source, exported(workspace, "out.ttl"))


def test_a_block_that_only_repeats_a_type_goes_whole(load):
    repeating = """    <owl:Class rdf:about="&zoo;Dog">
        <owl:disjointWith><owl:Class rdf:about="&zoo;Paw"/></owl:disjointWith>
    </owl:Class>
"""
    workspace = unattributed(load(ZOO_XML.replace("</rdf:RDF>\n<", repeating + "</rdf:RDF>\n<"), "zoo.owl"))
    workspace.update("DELETE WHERE { ?s owl:disjointWith ?o }", "tester")
    export = workspace.export(workspace.path.parent / "out.owl")
    assert (export.data.decode(), export.warnings) == (ZOO_XML, [])
