import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kg.documents.prose import superscript
from kg.documents.reader import read_documents
from tests.papers import ABSTRACT, PUBMED_RECORD, TITLE

ENTRY = "Smith J, Doe A. Zebrafish fins. J Fish. 2019;3:4-9."


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return read_documents([tmp_path / name])

    return read


def paragraphs(document):
    return document.text.split("\n\n")


def test_text_loses_its_reference_list_and_keeps_the_appendix(read):
    (document,) = read("a.txt", f"Pugs\r\n\r\nThe ﬁrst pug.\nReferences\n1. {ENTRY}\n2. {ENTRY}\nAppendix A\nMore.")
    assert (document.title, document.text) == ("Pugs", "Pugs\n\nThe first pug.\n\nAppendix A\nMore.")
    assert document.page_at(0) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\x1b[32mA\x1b[0m\xa0p\xadug.\n\nA cat."),
        ("a.html", "<html><body><p>A pug.</p></body></html><p>A cat."),
        ("a.md", "A <title> pug.\n\nA cat."),
    ],
)
def test_stray_codes_and_tags_cost_no_text(read, name, text):
    assert paragraphs(read(name, text)[0]) == ["A pug.", "A cat."]


def test_form_feeds_give_pages(read):
    (document,) = read("a.txt", "One.\f\fThree.")
    assert [document.page_at(document.text.index(word)) for word in ("One", "Three")] == [1, 3]


def test_a_section_on_references_is_no_reference_list(read):
    prose = "A reference is another name for a variable, and has been in the language since 1985."
    assert paragraphs(read("a.md", f"# C++\n## References\n{prose}")[0]) == ["C++", "References", prose]


def test_markdown_becomes_prose(read):
    (document,) = read(
        "a.md",
        '---\ntitle: "Pugs: a guide"\ndoi: 10.1000/a\ntags: [x]\n---\n# Pugs: a guide\n\n'
        "A **pug** is a\n[dog](dog.html).[^1]\n\n- fawn\n- black\n\n| a | b |\n|-|-|\n| c | d |\n\n"
        f"## References\n\n1. {ENTRY}\n2. Doe. Gills.\n\n## Care\n\nWalk it.",
    )
    assert (document.title, document.citation) == ("Pugs: a guide", "DOI:10.1000/a")
    assert paragraphs(document) == ["Pugs: a guide", "A pug is a dog.", "fawn", "black", *"abcd", "Care", "Walk it."]


def test_a_web_page_gives_its_content(read):
    (document,) = read(
        "a.html",
        f"""<!DOCTYPE html><html><head><title>Pugs | Dog Journal</title><meta name="citation_title" content="Pugs">
        <meta name="DC.Identifier" content="doi:10.1000/a"><meta name="citation_pmid" content="12">
        <style>p {{}}</style></head><body><header>Dog Journal</header><nav><a>Home</a></nav><h1>Pugs</h1>
        <p>A <i>p</i>ug<sup><a href="#r">1</a>,<a>2</a></sup> is a<!-- remark --> café&nbsp;dog.<script>x()</script>
        <p hidden>Log in<div class="menu">More</div>One<br>line<br>\n<br>Two
        <table><tr><td>fawn<td>black</table><h2>References</h2><ol><li>{ENTRY}</ol><h2>Care</h2>Walk it.
        <footer>Imprint</footer>""",
    )
    assert (document.title, document.citations) == ("Pugs", ("PMID:12", "DOI:10.1000/a"))
    assert paragraphs(document) == [
        "Pugs",
        "A pug is a café dog.",
        "One line",
        "Two",
        "fawn",
        "black",
        "Care",
        "Walk it.",
    ]


@pytest.mark.parametrize(
    ("before", "raised", "result"),
    [
        ("lymphoma", "12", ""),
        ("dogs.", "1,3–5", ""),
        ("BRCA1", "7", ""),
        ("in 2019", "7", ""),
        ("Smith", "*", ""),
        ("5 cm", "2", "²"),
        ("3 × 10", "−5", "⁻⁵"),
        ("Ca", "2+", "2+"),
        ("the 19", "th", "th"),
        ("with ", "14", "14"),
    ],
)
def test_only_citation_marks_are_dropped_from_superscripts(before, raised, result):
    assert superscript(before, raised) == result


def test_a_word_file_gives_its_text_in_order_with_changes_accepted(tmp_path):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Draft"
    file.add_heading("Pugs", 0)
    file.add_paragraph("DOI: 10.1000/a")
    paragraph = file.add_paragraph("A pug")
    paragraph.add_run("12").font.superscript = True
    for change, tag, text in (("del", "delText", " was"), ("ins", "t", " is a dog.")):
        run = f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    table = file.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text, table.cell(0, 2).text = "fawn", "black"
    for heading, text in (("References", ENTRY), ("Care", "Walk it.")):
        file.add_heading(heading, 1)
        file.add_paragraph(text)
    file.save(tmp_path / "a.docx")
    (document,) = read_documents([tmp_path / "a.docx"])
    assert (document.title, document.citation) == ("Pugs", "DOI:10.1000/a")
    assert paragraphs(document) == ["Pugs", "DOI: 10.1000/a", "A pug is a dog.", "fawn", "black", "Care", "Walk it."]


def test_a_pubmed_set_gives_each_article(read):
    first, second = read(
        "set.xml",
        f"""<PubmedArticleSet>{PUBMED_RECORD}<PubmedArticle><MedlineCitation><PMID>13</PMID><Article>
        <ArticleTitle>On <i>Felis</i></ArticleTitle><Abstract><AbstractText Label="AIM">Cats.</AbstractText>
        <AbstractText Label="RESULTS">Ca<sup>2+</sup> rose.</AbstractText><CopyrightInformation>Ours
        </CopyrightInformation></Abstract></Article></MedlineCitation><PubmedData><ReferenceList><Reference>
        <ArticleIdList><ArticleId IdType="doi">10.1000/other</ArticleId></ArticleIdList></Reference></ReferenceList>
        </PubmedData></PubmedArticle></PubmedArticleSet>""",
    )
    assert (paragraphs(first), first.citations) == ([f"{TITLE}.", ABSTRACT], ("PMID:12", "DOI:10.1000/PUG"))
    assert (second.name, second.citations) == ("set.xml, article 2", ("PMID:13",))
    assert paragraphs(second) == ["On Felis", "AIM", "Cats.", "RESULTS", "Ca2+ rose."]


@pytest.mark.parametrize("wrapping", ["{}", "<pmc-articleset>{}</pmc-articleset>"])
@pytest.mark.parametrize("namespace", ["", 'xmlns="urn:jats"'])
def test_jats_gives_its_prose_and_loads_no_other_file(read, tmp_path, wrapping, namespace):
    (tmp_path / "broken.dtd").write_text("<!not a DTD")
    (tmp_path / "other.txt").write_text("Leaked")
    article = f"""<article {namespace}><front><journal-meta><journal-title>Dogs</journal-title></journal-meta>
        <article-meta><article-id pub-id-type="doi">10.1000/a</article-id>
        <title-group><article-title>Pugs</article-title></title-group><abstract><p>In short.</p></abstract>
        </article-meta></front><body><sec><title>Breed</title>
        <p>An &alpha; pug<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref></sup> is a &own;
        [<xref ref-type="bibr">3</xref>–<xref ref-type="bibr">5</xref>].&other;</p>
        <fig><label>Figure 1</label><caption><p>A pug.</p></caption></fig></sec></body>
        <back><ref-list><ref>{ENTRY}</ref></ref-list><app-group><app><p>More.</p></app></app-group></back></article>"""
    doctype = f'<!DOCTYPE article SYSTEM "{tmp_path}/broken.dtd" [<!ENTITY other SYSTEM "{tmp_path}/other.txt">'
    doctype += '<!ENTITY own "dog">]>'
    (document,) = read("a.nxml", doctype + wrapping.format(article))
    assert (document.title, document.citation) == ("Pugs", "DOI:10.1000/a")
    assert paragraphs(document) == ["Pugs", "In short.", "Breed", "An α pug is a dog.", "A pug.", "More."]


@pytest.mark.parametrize("name", ["set.nbib", "set.txt"])
def test_medline_gives_each_record(read, name):
    records = "PMID- 12\nTI  - Pugs.\nLID - 10.1000/a [doi]\nAB  - A pug is\n      a dog.\n\nPMID- 13\nTI  - Cats."
    assert [(document.text, document.citations) for document in read(name, records)] == [
        ("Pugs.\n\nA pug is a dog.", ("PMID:12", "DOI:10.1000/a")),
        ("Cats.", ("PMID:13",)),
    ]
