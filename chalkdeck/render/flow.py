"""Rendering the lines of one slide, for one audience."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape, unescape
from typing import Any, NamedTuple

from markupsafe import Markup

from chalkdeck.compute.memo import Memo
from chalkdeck.course.blocks import NOTES, SOLUTION
from chalkdeck.course.pieces import BLOCK, END, TOKEN, Block, Code, CodeSpan, Line, Pieces, RawHtml
from chalkdeck.problems import CourseError, Mistake, Place, Problem
from chalkdeck.render.code import code_html
from chalkdeck.render.definitions import FOOTNOTE_MARK, Definitions
from chalkdeck.render.math import Formula
from chalkdeck.render.media import FigureUse, Media, figure_name, is_remote
from chalkdeck.render.showing import Shown
from chalkdeck.render.sources import NARROW_BLOCKS
from chalkdeck.render.tables import align_tables
from chalkdeck.render.theme import Theme
from chalkdeck.script.jobs import Drawing

_PAUSE = re.compile(r"\s*\. \. \.\s*$")
_TAG_BODY = r"""(?:[^<>"']|"[^"]*"|'[^']*')*+"""
_TAG_OR_TOKEN = re.compile(rf"<([a-zA-Z][\w-]*)({_TAG_BODY})>|{TOKEN.pattern}")
_ATTRIBUTE = re.compile(r"""([^\s"'=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?""")
_SIZE = re.compile(
    r"(<img\b[^<>]*)>\{\s*(width|height)=(?:&quot;|\")?(\d+)(%|px)?(?:&quot;|\")?\s*\}"
)
_IMAGES_ALONE = re.compile(rf"<p>((?:<img\b{_TAG_BODY}>\s*)+)</p>")
_FILE_ATTRIBUTES = ("src", "poster", "data-src", "data-background-image", "data-background-video")
_MUST_BALANCE = (
    "div",
    "section",
    "table",
    "aside",
    "svg",
    "details",
    "select",
    "iframe",
    "template",
)


class Stage(NamedTuple):
    number: int
    id: str
    title: Markup
    question: Markup


@dataclass
class Deck:
    """What the slides of one lesson share while they are rendered."""

    pieces: Pieces
    theme: Theme
    media: Media
    definitions: Definitions
    memo: Memo
    problems: list[Problem]
    stages: list[Stage] = field(default_factory=list)
    figures: dict[str, tuple[FigureUse, Place]] = field(default_factory=dict)

    def plain(self, text: str) -> str:
        """Marked text with each token as plain text."""

        def words(token: re.Match[str]) -> str:
            piece = self.pieces[token]
            if isinstance(piece, Shown | Formula):
                return piece.text
            return piece.source if isinstance(piece, CodeSpan) else ""

        return TOKEN.sub(words, text)

    def plain_html(self, html: str) -> str:
        return self.plain(unescape(re.sub(r"<[^<>]*>", "", html)))


@dataclass
class Flow:
    deck: Deck
    prefix: str  # For the ids in this slide's figures.
    place: Place
    presenter: bool
    private: bool = False  # Inside notes or a solution.
    narrow: bool = False
    context: dict[str, Any] = field(default_factory=dict)
    # Shared with the flows of inner blocks.
    files: set[str] = field(default_factory=set)
    footnotes: list[str] = field(default_factory=list)
    figure_tokens: list[str] = field(default_factory=list)
    solutions: list[Block] = field(default_factory=list)

    def body(self, lines: list[Line]) -> Markup:
        parts: list[list[Line]] = [[]]
        for line in lines:
            if _PAUSE.match(line.text):
                parts.append([])
            else:
                parts[-1].append(line)
        first, *later = map(self._part, parts)
        return Markup(first + "".join(f'<div class="fragment flow">{p}</div>' for p in later if p))

    def phrase(self, text: str, place: Place) -> Markup:
        """Inline Markdown, such as a title."""
        if not text:
            return Markup()
        # The word in front keeps "1. Setup" from starting a list.
        html = self._part([Line(f"x {text}", place)])
        return Markup(html.removeprefix("<p>x ").removesuffix("</p>"))

    def as_typed(self, text: str, place: Place) -> Markup:
        return Markup(self._resolve(escape(text), [Line(text, place)]))

    def footnote_bodies(self) -> list[Markup]:
        bodies: list[Markup] = []
        while len(bodies) < len(self.footnotes):  # One footnote may cite another.
            bodies.append(
                self.body(self.deck.definitions.footnotes[self.footnotes[len(bodies)]].lines)
            )
        return bodies

    def attributes(
        self, given: Iterable[tuple[str, str | None]], lines: list[Line], tag: str
    ) -> str:
        written = ""
        for name, value in given:
            if value is None:
                written += f" {name}"
            elif (resolved := self._address(tag, name, self.deck.plain(value), lines)) is not None:
                written += f' {name}="{escape(resolved)}"'
        return written

    def _problem(self, place: Place, message: str, *, warning: bool = False) -> None:
        self.deck.problems.append(Problem(place, message, warning=warning))

    def _where(self, fragment: str, lines: list[Line]) -> Place:
        found = (line.place for line in lines if fragment in self.deck.plain(line.text))
        return next(found, lines[0].place)

    def _part(self, lines: list[Line]) -> str:
        text = "\n".join(
            FOOTNOTE_MARK.sub(partial(self._footnote_mark, line.place), line.text) for line in lines
        ).strip("\n")
        if not text.strip():
            return ""
        html = self._markdown(text)
        if "<img" in html:
            html = _IMAGES_ALONE.sub(r'<figure class="figure">\1</figure>', _SIZE.sub(_sized, html))
        return self._resolve(html, lines)

    def _footnote_mark(self, place: Place, mark: re.Match[str]) -> str:
        if not (footnote := self.deck.definitions.footnotes.get(mark[1])):
            return mark[0]
        if footnote.private and not self.private:
            self._problem(place, f"{mark[0]} is defined in notes or a solution, which are private")
            return ""
        if mark[1] not in self.footnotes:
            self.footnotes.append(mark[1])
        number = self.footnotes.index(mark[1]) + 1
        return self.deck.pieces.token(RawHtml(f'<sup class="footnote-mark">{number}</sup>'))

    def _markdown(self, text: str) -> str:
        """Numbers the tokens from 0, so that an edit elsewhere leaves this text as it was."""
        tokens: list[str] = []

        def renumber(token: re.Match[str]) -> str:
            tokens.append(token[0])
            return f"{token[1]}{len(tokens) - 1}{END}"

        links = self.deck.definitions.links
        labels = {label.strip().lower() for label in re.findall(r"\[([^\[\]]+)\]", text)}
        references = tuple(
            (label, self.deck.plain(links[label][0]), self.deck.plain(links[label][1]))
            for label in sorted(labels & links.keys())
            if self.private or not links[label][2]
        )
        local = TOKEN.sub(renumber, text)

        def convert() -> str:
            from chalkdeck.render.markdown import to_html

            return to_html(local, references)

        try:
            html = self.deck.memo(("markdown", local, references), convert)
        except (Mistake, RecursionError):
            self._problem(
                self.place, "lists, quotes or emphasis on this slide are nested too deeply"
            )
            return ""
        return TOKEN.sub(lambda token: tokens[int(token[2])], html)

    def _resolve(self, html: str, lines: list[Line]) -> str:
        """Puts pieces in the place of tokens, and copies in the place of addresses."""
        html = align_tables(html, self.deck.plain_html)
        row_end = 0

        def resolve(found: re.Match[str]) -> str:
            nonlocal row_end
            if found[1] is None:
                return self._piece(self.deck.pieces.all[int(found[4])], lines)
            if found[0] == '<figure class="figure">':
                end = html.find("</figure>", found.end())
                row_end = end if html.count("<img", found.end(), end) > 1 else 0
            if "=" not in found[2] and END not in found[2]:
                return found[0]
            return self._tag(found[1], found[2], lines, in_row=found.start() < row_end)

        return _TAG_OR_TOKEN.sub(resolve, html)

    def _tag(self, tag: str, typed: str, lines: list[Line], *, in_row: bool) -> str:
        attributes = {
            self.deck.plain(found[1]): unescape(found[found.lastindex])
            if found.lastindex > 1
            else None  # type: ignore[index, operator]
            for found in _ATTRIBUTE.finditer(typed)
        }
        source = self.deck.plain(attributes.get("src") or "")
        if tag.lower() == "img" and source.startswith("figure:"):
            html = self._figure(source, attributes, self._where(source, lines), in_row)
        else:
            closing = "/" * typed.endswith(('"/', "'/", " /"))
            html = f"<{tag}{self.attributes(attributes.items(), lines, tag.lower())}{closing}>"
        if tag == "img" and (caption := attributes.get("title")):
            html += f"<figcaption>{self._resolve(escape(caption), lines)}</figcaption>"
        return html

    def _figure(
        self, url: str, attributes: dict[str, str | None], place: Place, in_row: bool
    ) -> str:
        media = self.deck.media
        try:
            script, name = figure_name(url, media.course.scripts)
        except Mistake as mistake:
            self._problem(place, str(mistake))
            return ""
        drawing = Drawing(name, self.narrow or in_row, media.lesson.settings.decimal)
        description = self.deck.plain(attributes.get("alt") or "")
        use = FigureUse(script, drawing, description, f"{self.prefix}{len(self.figure_tokens)}")
        # It stays a token until the end, so that text is rendered while figures are drawn.
        token = self.deck.pieces.token(use, BLOCK)
        self.deck.figures[token] = use, place
        self.figure_tokens.append(token)
        style = attributes.get("style")
        return (
            f'<span class="sized" style="{escape(self.deck.plain(style))}">{token}</span>'
            if style
            else token
        )

    def _address(self, tag: str, name: str, value: str, lines: list[Line]) -> str | None:
        """An attribute's value, pointing into the site if it is an address. None drops it."""
        is_link = name.lower() == "href" and tag == "a"
        is_file = name.lower() in _FILE_ATTRIBUTES or (tag, name) in (
            ("link", "href"),
            ("object", "data"),
        )
        if not is_link and not is_file:
            return value
        place = self._where(value, lines)
        try:
            if is_link:
                url, copy, to_draft = self.deck.media.link(value, place.file)
                if to_draft and not self.presenter:
                    return None
            else:
                url, copy = self.deck.media.file(value, place.file)
                if is_remote(url):
                    message = f"{url} needs the network in class; save a copy in content/"
                    self._problem(place, message, warning=True)
        except Mistake as mistake:
            self._problem(place, str(mistake))
            return None
        self.files.update(filter(None, [copy]))
        return url

    def _piece(self, piece: object, lines: list[Line]) -> str:
        match piece:
            case Shown(text):
                return escape(text, quote=False)
            case Formula(html):
                return html
            case CodeSpan(source):
                return f"<code>{escape(source, quote=False)}</code>"
            case RawHtml(html):
                return self._resolve(html, lines)
            case Code() | Block():
                try:
                    if isinstance(piece, Code):
                        return code_html(piece, self.deck.memo)
                    return self._block(piece)
                except Mistake as mistake:
                    self._problem(piece.place, str(mistake))
                except CourseError as error:
                    self.deck.problems.extend(error.problems)
        return ""

    def _block(self, block: Block) -> str:
        # Privacy is settled here, before any template: no override can publish these.
        hidden = block.name == SOLUTION and not self.deck.definitions.public_solutions
        if hidden:
            self.solutions.append(block)
        if block.name == NOTES or (hidden and not self.presenter):
            return ""
        narrow = self.narrow or block.name in NARROW_BLOCKS
        inner = replace(self, private=self.private or hidden, narrow=narrow)
        title, content = inner.phrase(block.title, block.place), inner.body(block.lines)
        return self.deck.theme.block(
            block.name, title=title, content=content, stages=self.deck.stages, **self.context
        )


def _sized(image: re.Match[str]) -> str:
    return f'{image[1]} style="flex:none;{image[2]}:{image[3]}{image[4] or "px"}">'


def unbalanced_tag(html: str) -> str | None:
    """An unclosed or stray tag of these kinds would break the slides after it."""
    counts = dict.fromkeys(_MUST_BALANCE, 0)
    html = re.sub(r"<(script|style)\b.*?</\1", "", html, flags=re.S | re.I)
    for closing, name in re.findall(rf"<(/?)({'|'.join(_MUST_BALANCE)})(?=[\s>])", html, re.I):
        counts[name.lower()] += -1 if closing else 1
    for name, count in counts.items():
        if count:
            fault = f"a <{name}> with no </{name}>" if count > 0 else f"a </{name}> too many"
            return f"this slide has {fault}; to show a tag as text, put it in `backticks`"
    return None
