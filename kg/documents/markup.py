"""A tree of HTML or XML elements as paragraphs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from lxml import etree

from kg.documents.prose import Paragraph, one_line, superscript

Element = etree._Element
_EMPHASIS = frozenset("b bold dfn dt em i italic strong term".split())  # in HTML and JATS


def tag_of(element: Element) -> str:
    """Without its namespace. Comments have none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@dataclass(frozen=True)
class Markup:
    """What a format's elements mean for its text."""

    blocks: Collection[str] = ()  # the tags that begin and end a paragraph
    is_dropped: Callable[[Element], bool] = lambda element: False
    level: Callable[[Element], int] = lambda element: 0

    def paragraphs(self, root: Element | None) -> list[Paragraph]:
        found: list[Paragraph] = []
        pieces: list[str] = []
        emphasised: list[str] = []

        def close(level: int = 0) -> None:
            if text := one_line("".join(pieces)):
                found.append(Paragraph(text, level, emphasised=tuple(emphasised)))
            pieces.clear()
            emphasised.clear()

        def visit(element: Element, level: int) -> None:
            tag = tag_of(element)
            is_block = tag in self.blocks
            if is_block:
                close(level)
            if tag == "sup" and not self.is_dropped(element):
                pieces.append(superscript("".join(pieces[-4:]), self._inside(element)))
            elif tag in ("br", "break"):
                if pieces[-1:] == ["\n"]:  # two in a row stand for a paragraph
                    close(level)
                pieces.append("\n")
            elif tag and not self.is_dropped(element):
                level, first = self.level(element) or level, len(pieces)
                pieces.extend(_spaced(element.text))
                for child in element:
                    visit(child, level)
                    if (child.tail or "").strip() or pieces[-1:] != ["\n"]:
                        pieces.extend(_spaced(child.tail))
                if tag in _EMPHASIS:
                    emphasised.append("".join(pieces[first:]))
            if is_block:
                close(level)

        if root is not None:
            visit(root, 0)
        close()
        return found

    def text(self, root: Element | None) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs(root))

    def _inside(self, element: Element) -> str:
        return (element.text or "") + "".join(self.text(child) + (child.tail or "") for child in element)


def _spaced(text: str | None) -> list[str]:
    return [text.replace("\n", " ")] if text else []
