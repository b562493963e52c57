"""The text of a paragraph, a heading or a table cell as nodes, each with its own line."""

import re
from html import unescape
from xml.etree import ElementTree

from markdown import util

from chalkdeck.document.nodes import (
    Attributes,
    Element,
    FootnoteMark,
    Image,
    Node,
    Text,
    Title,
    plain,
)
from chalkdeck.problems import Mistake, Place
from chalkdeck.read.attributes import as_html, read_attributes
from chalkdeck.read.inline_rules import FOOTNOTE_MARK, GIVEN, inline_parser, markdown
from chalkdeck.read.marks import END, TOKEN, Line, Tokens
from chalkdeck.read.raw_html import element, paired, read_tags

# Python-Markdown goes over the whole paragraph again for each mark in it.
MAX_MARKS, MAX_LINKS = 10_000, 500
_MARKS = (*"\\<[*_~", "  \n", "www.", "://")
BY_LABEL = "chalkdeck-label:"  # Starts the address of a link whose definition a pass will find.
_PIECE = re.compile(rf"{TOKEN.pattern}|{util.HTML_PLACEHOLDER % '([0-9]+)'}")
_ESCAPED = re.compile(rf"{util.STX}([0-9]+){util.ETX}|&#?\w+;")


def _unescaped(text: str) -> str:
    """With the characters that backslashes and entities stand for."""
    text = text.replace(util.AMP_SUBSTITUTE, "&")
    return _ESCAPED.sub(lambda code: chr(int(code[1])) if code[1] else unescape(code[0]), text)


class InlineReader:
    def __init__(self, tokens: Tokens, labels: frozenset[str], *, keeps_breaks: bool) -> None:
        """`labels` are those of the lesson's link definitions. Marp keeps every line break."""
        self.tokens, self.keeps_breaks = tokens, keeps_breaks
        self._references: dict[str, tuple[str, str | None]] = {
            label: (BY_LABEL + label, None) for label in labels
        }

    def markdown(self, lines: list[Line]) -> list[Node]:
        text = "\n".join(line.text for line in lines).strip(" \n")
        if self.keeps_breaks:
            text = re.sub(r"(?<![\\ ]) *\n", "  \n", text)
        marks = sum(map(text.count, _MARKS))
        if marks > MAX_MARKS or text.count("](") > MAX_LINKS:
            raise Mistake(
                f"a paragraph on this slide is past the limit of {MAX_LINKS} links "
                f"or {MAX_MARKS:,} Markdown marks and tags; split it"
            )
        markdown().references, markdown().htmlStash = self._references, util.HtmlStash()
        return _Converter(self, lines).markdown(text, has_marks=marks > 0)

    def html(self, lines: list[Line]) -> list[Node]:
        """Its tags are not paired yet, as Markdown may stand between them."""
        return _Converter(self, lines).html("\n".join(line.text for line in lines))

    def as_typed(self, text: str, place: Place) -> list[Node]:
        """Text in which only the tokens have a meaning."""
        return _Converter(self, [Line(text, place)]).text(text, is_escaped=False)

    def plain(self, text: str, place: Place) -> str:
        return plain(self.as_typed(text, place)) if END in text else text


class _Converter:
    """Goes through a paragraph in reading order, and counts its line breaks."""

    def __init__(self, reader: InlineReader, lines: list[Line]) -> None:
        self.reader, self.lines, self.index = reader, lines, 0

    @property
    def place(self) -> Place:
        return self.lines[min(self.index, len(self.lines) - 1)].place

    def markdown(self, text: str, *, has_marks: bool = True) -> list[Node]:
        root = ElementTree.Element("div")
        paragraph = ElementTree.SubElement(root, "p")
        paragraph.text = text
        if has_marks:
            inline_parser().run(root)
        return self.children(paragraph)

    def children(self, parent: ElementTree.Element) -> list[Node]:
        nodes = self.text(parent.text or "")
        for child in parent:
            nodes += [self.element(child), *self.text(child.tail or "")]
        return paired(nodes)

    def text(self, text: str, *, is_escaped: bool = True) -> list[Node]:
        nodes: list[Node] = []
        done = 0
        for piece in [*_PIECE.finditer(text), None]:
            if words := text[done : piece.start() if piece else None]:
                nodes.append(Text(_unescaped(words) if is_escaped else words, place=self.place))
                self.index += words.count("\n")
            if piece and piece[3]:
                nodes += self.html(str(markdown().htmlStash.rawHtmlBlocks[int(piece[3])]))
            elif piece:
                found = self.reader.tokens.node(piece, self.place)
                nodes += found.children if type(found) is Node else [found]
            done = piece.end() if piece else 0
        return nodes

    def html(self, html: str) -> list[Node]:
        nodes: list[Node] = []
        first = self.index
        for found in read_tags(html):
            self.index = first + found.place.line
            if isinstance(found, Element):
                nodes.append(self.finished(found))
                found.attributes = self.plain_attributes(found.attributes)
            elif isinstance(found, Text):
                nodes += self.text(found.text, is_escaped=False)
        self.index = first + html.count("\n")
        return nodes

    def element(self, given: ElementTree.Element) -> Node:
        if given.tag == FOOTNOTE_MARK:
            return FootnoteMark(given.attrib["label"], place=self.place)
        typed = {name: _unescaped(value) for name, value in given.items()}
        in_braces = as_html(read_attributes(self.reader.plain(typed.pop(GIVEN, ""), self.place)))
        made = self.finished(element(given.tag, typed | in_braces))
        if isinstance(made, Image) and not in_braces.get("fig-alt"):
            description = self.markdown(given.get("alt", ""))
            made.children = [*(c for c in made.children if isinstance(c, Title)), *description]
        else:
            made.children += self.children(given)
        made.attributes = self.plain_attributes(made.attributes)
        self.index += given.tag == "br"
        return made

    def finished(self, made: Element) -> Element:
        """An image's caption and description become its children, as they may hold math."""
        made.place = self.place
        if isinstance(made, Image):
            description = made.attributes.pop("alt", None)
            description = made.attributes.pop("fig-alt", None) or description
            if caption := made.attributes.pop("title", None):
                words = self.reader.as_typed(caption, self.place)
                made.children.append(Title(children=words, place=self.place))
            made.children += self.reader.as_typed(description or "", self.place)
        return made

    def plain_attributes(self, attributes: Attributes) -> Attributes:
        """A value that became an attribute's name must not become more than a name."""
        plain_text, place = self.reader.plain, self.place
        named = {re.sub(r"[^\w:.-]", "", plain_text(k, place)): v for k, v in attributes.items()}
        return {name: value and plain_text(value, place) for name, value in named.items() if name}
