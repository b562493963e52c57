"""Python-Markdown's inline rules, with GitHub's and Pandoc's added through its extension points."""

import re
import string
from functools import cache
from typing import Any, Self
from xml.etree.ElementTree import Element

from markdown import Markdown, inlinepatterns, util
from markdown.blockparser import BlockParser
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import build_treeprocessors

from chalkdeck.read.attributes import BRACES

GIVEN = "chalkdeck-given"  # The attribute that holds what was typed in braces.
FOOTNOTE_MARK = "chalkdeck-footnote"
_BARE_URL = (
    r"(?<![\w/\"'=])(?:https?://|www\.)(?:[^\s<>()\x02]|\([^\s<>()]*\))*[^\s<>().,;:!?*_~'\"\x02]"
)
# GitHub's. Python-Markdown's would take <localhost:8888> for a tag, which a browser hides.
_TAG = (
    r"""(</?[a-zA-Z][a-zA-Z0-9-]*+(?:\s+[^\s"'=<>/]++"""
    r"""(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>]++))?+)*+\s*+/?>)"""
)
_Match = tuple[Element | str | None, int, int]


class _BareLink(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> _Match:  # type: ignore[override]
        link = Element("a", href=m[0] if "://" in m[0] else f"https://{m[0]}")
        link.text = util.AtomicString(m[0])
        return link, m.start(), m.end()


class _FootnoteMark(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> _Match:  # type: ignore[override]
        return Element(FOOTNOTE_MARK, label=m[1]), m.start(), m.end()


class _Span(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> _Match:  # type: ignore[override]
        span = Element("span", {GIVEN: self.unescape(m["attributes"])})
        span.text = m[1]
        return span, m.start(), m.end()


class _Attributes(InlineProcessor):
    """After a link or an image, which by now is a placeholder."""

    def handleMatch(self, m: re.Match[str], data: str) -> _Match:  # type: ignore[override]
        before = inline_parser().stashed_nodes.get(m[1])
        if not isinstance(before, Element) or before.tag not in ("a", "img"):
            return None, m.start(), m.end()
        before.set(GIVEN, self.unescape(m["attributes"]))
        return "", m.end(1) + len(util.ETX), m.end()


class _InlineOnly(Markdown):
    def build_parser(self) -> Self:
        """The block rules are in blocks.py, and the tree is never serialised."""
        self.parser = BlockParser(self)
        self.inlinePatterns = inlinepatterns.build_inlinepatterns(self)
        self.treeprocessors = build_treeprocessors(self)
        return self


@cache
def markdown() -> Markdown:
    md = _InlineOnly(output_format="html")
    md.ESCAPED_CHARS[:] = string.punctuation
    rules: Any = md.inlinePatterns
    for name in ("backtick", "entity"):
        rules.deregister(name)
    for name in ("reference", "image_reference"):  # A space between two labels makes two links.
        rules[name].RE_LINK = re.compile(r"\[([^\]]*)\]")
    strike = r"(~~)(?=\S)((?:(?!\s~~).)+?)(?<=\S)~~"
    for name, priority, rule in (
        ("backslash_break", 175, inlinepatterns.SubstituteTagInlineProcessor(r"\\\n", "br")),
        ("footnote", 172, _FootnoteMark(r"\[\^([^\[\]\s]+)\]", md)),
        ("attributes", 123, _Attributes(util.INLINE_PLACEHOLDER % r"([0-9]+)" + BRACES, md)),
        ("span", 122, _Span(rf"\[([^\[\]]*+)\]{BRACES}", md)),
        ("html", 90, inlinepatterns.HtmlInlineProcessor(_TAG, md)),
        ("bare_link", 85, _BareLink(_BARE_URL, md)),
        ("strike", 65, inlinepatterns.SimpleTagInlineProcessor(strike, "del")),
    ):
        rules.register(rule, name, priority)
    return md


def inline_parser() -> Any:
    return markdown().treeprocessors["inline"]
