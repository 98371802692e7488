import docx
import pytest
from reportlab.platypus import Paragraph, SimpleDocTemplate

BEFORE, BETWEEN, AFTER = "Ice leaves a ", " at its end, and sometimes an ", " of sand and gravel behind it."


def marked(bold, italic):
    return f"{BEFORE}<{bold}>terminal moraine</{bold}>{BETWEEN}<{italic}>esker</{italic}>{AFTER}"


def write_word(path):
    document = docx.Document()
    paragraph = document.add_paragraph(BEFORE)
    paragraph.add_run("terminal ").bold = paragraph.add_run("moraine").bold = True
    paragraph.add_run(BETWEEN)
    paragraph.add_run("esker", style="Emphasis")
    paragraph.add_run(AFTER)
    document.save(path)


WRITERS = {
    "md": lambda path: path.write_text(f"# **Ice**\n\n{BEFORE}**terminal moraine**{BETWEEN}*esker*{AFTER}"),
    "html": lambda path: path.write_text(f"<h1><b>Ice</b></h1><p>{marked('strong', 'dfn')}</p>"),
    "nxml": lambda path: path.write_text(f"<article><body><p>{marked('bold', 'italic')}</p></body></article>"),
    "pdf": lambda path: SimpleDocTemplate(str(path)).build([Paragraph(marked("b", "i"))]),
    "docx": write_word,
}


@pytest.mark.parametrize("extension", WRITERS)
def test_bold_and_italic_phrases_are_kept_and_stored(extension, tmp_path, zoo):
    WRITERS[extension](path := tmp_path / f"ice.{extension}")
    [digest] = zoo.library.add([path]).digests
    assert zoo.library.get(digest).emphasised == ("terminal moraine", "esker")
