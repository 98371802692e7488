from io import BytesIO

import pytest
from PIL import Image
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from kg import InputError
from kg.documents.pdf.hyphens import Dehyphenator
from kg.documents.reader import read_documents


def columns(canvas, left, right, top=700):
    """Draws row by row, so that the file interleaves the columns."""
    canvas.setFont("Times-Roman", 10)
    for row in range(max(len(left), len(right))):
        for x, lines in ((60, left), (260, right)):
            canvas.drawString(x, top - 12 * row, lines[row] if row < len(lines) else "")


@pytest.fixture(params=[0, 90], ids=["upright", "turned"])
def paper(tmp_path, request):
    canvas = Canvas(str(tmp_path / "paper.pdf"), (850, 850))

    def start_page(number):
        canvas.translate(850 * bool(request.param), 0)
        canvas.rotate(request.param)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(60, 800, "Dog Journal 12 (2020) https://doi.org/10.1000/pug")
        canvas.drawString(250, 30, str(140 + number))
        canvas.saveState()
        canvas.rotate(45)
        canvas.drawString(400, 0, "Draft")
        canvas.restoreState()

    start_page(1)
    canvas.setFont("Times-Bold", 18)
    canvas.drawString(60, 750, "Diseases of the pug and of other small dogs")
    columns(
        canvas,
        [
            "The pug is a small dog that is prone to lym-",
            "phoma, above all to the kinds that are non-",
            "Hodgkin. Owners should plan for the long-",
            "term care of an animal that has fallen ill, as",
        ],
        [
            "the treatment takes many months.",
            "",
            "A second paragraph starts on the first page",
            "and runs past a footnote until it has reached",
        ],
    )
    canvas.setFont("Times-Roman", 8)
    canvas.drawString(60, 80, "The authors keep two pugs.")
    canvas.showPage()
    start_page(2)
    columns(
        canvas,
        [
            "the second page, where it comes to an end.",
            "",
            "References",
            "[1] Smith J, Doe A. Zebrafish fins and how",
            "they grow. J Fish. 2019;3:4-9.",
        ],
        [
            "[2] Doe A. Gills of the carp. J Fish. 2018;2:1.",
            "",
            "Appendix A",
            "",
            "Weights were taken once in every week.",
        ],
    )
    canvas.save()
    return read_documents([tmp_path / "paper.pdf"])[0]


def test_a_paper_reads_as_running_prose(paper):
    assert paper.text.split("\n\n") == [
        "Diseases of the pug and of other small dogs",
        "The pug is a small dog that is prone to lymphoma, above all to the kinds that are non-Hodgkin. Owners should "
        "plan for the long-term care of an animal that has fallen ill, as the treatment takes many months.",
        "The authors keep two pugs.",
        "A second paragraph starts on the first page and runs past a footnote until it has reached the second page, "
        "where it comes to an end.",
        "Appendix A",
        "Weights were taken once in every week.",
    ]
    assert (paper.title, paper.citation) == ("Diseases of the pug and of other small dogs", "DOI:10.1000/pug")
    words = ["Diseases", " the second page", "the second page", "The authors", "Weights"]
    assert [paper.page_at(paper.text.index(word)) for word in words] == [1, 1, 2, 1, 2]


def test_a_word_is_joined_in_the_line_of_a_run_in_heading(tmp_path):
    canvas = Canvas(str(tmp_path / "paper.pdf"))
    canvas.setFont("Times-Roman", 10)
    canvas.drawString(60, 700, "Grooming.")
    canvas.drawString(130, 700, "The folds of a pug's face need regu-")
    canvas.drawString(60, 688, "lar cleaning, and must then be dried with a soft cloth.")
    canvas.save()
    assert "need regular cleaning" in read_documents([tmp_path / "paper.pdf"])[0].text


def test_typeset_columns_give_back_their_paragraphs_without_citation_marks(tmp_path):
    texts = [f"Pug {n} is a dog# that " + "sleeps and eats and " * (5 + n % 7) + "then barks.#" for n in range(40)]
    frames = [Frame(40, 50, 255, 740), Frame(300, 50, 255, 740)]
    style = ParagraphStyle("body", alignment=4, firstLineIndent=12)
    BaseDocTemplate(str(tmp_path / "a.pdf"), pageTemplates=[PageTemplate(frames=frames)]).build(
        [Paragraph(text.replace("#", "<super>3,14</super>"), style) for text in texts]
    )
    (document,) = read_documents([tmp_path / "a.pdf"])
    assert document.text.split("\n\n") == [text.replace("#", "") for text in texts]
    assert (document.title, document.page_at(len(document.text) - 1)) == ("", 2)


@pytest.mark.parametrize(
    ("line", "following", "elsewhere", "joint"),
    [
        ("a cardio-", "myopathy", "", None),
        ("a cardio-", "myopathy", "two cardio-myopathy cases", "-"),
        ("a non-", "coding gene", "", "-"),
        ("a non-", "coding gene", "noncoding genes", None),
        ("with IL-", "6", "", "-"),
        ("the DNA-", "repair", "", "-"),
        ("dose-", "dependent", "a dose", "-"),
        ("it is in-", "dependent", "in it", None),
        ("a thou-", "sand", "", None),
        ("the pre-", "and postnatal", "", "- "),
        ("with-", "out", "with it or out of it", None),
    ],
)
def test_a_hyphen_stays_only_where_the_word_has_one(line, following, elsewhere, joint):
    found = Dehyphenator([line, following, elsewhere]).joint(line, following)
    assert (found if found is None else "-" + found) == joint


@pytest.mark.parametrize("stamp", ["", "Downloaded from the library"])
def test_a_scan_is_refused(tmp_path, stamp):
    canvas, picture = Canvas(str(tmp_path / "scan.pdf")), BytesIO()
    Image.new("L", (8, 8)).save(picture, "PNG")
    canvas.drawImage(ImageReader(picture), 0, 0, 595, 842)
    canvas.drawString(60, 20, stamp)
    canvas.save()
    with pytest.raises(InputError, match=r"scan\.pdf: it holds no text\. A scan needs OCR"):
        read_documents([tmp_path / "scan.pdf"])


def test_a_line_that_is_too_long_and_numbers_between_the_columns_mix_nothing_up(tmp_path):
    left = [f"the left column goes on with its line {word}" for word in "a b c d e f g h i j k l m n o".split()]
    left[6:8] = [
        "here is a line that runs far past the end of its own column mas-",
        "ter and then it simply goes on as before",
    ]
    canvas = Canvas(str(tmp_path / "paper.pdf"))
    for x, lines in ((260, ["simply more words of the right column here"] * 15), (60, left)):
        canvas.setFont("Times-Roman", 10)
        for row, line in enumerate(lines):
            canvas.drawString(x, 700 - 12 * row, line)
    for row in (0, 5, 10):
        canvas.setFont("Helvetica", 6), canvas.drawRightString(254, 700 - 12 * row, str(40 + row))
    canvas.save()

    [paper] = read_documents([tmp_path / "paper.pdf"])
    assert "own column master and then" in paper.text and not any(map(str.isdigit, paper.text))
