"""Marked text to slides, once Jinja has run."""

from collections.abc import Iterator

from chalkdeck.document.context import Context
from chalkdeck.document.nodes import Block, Code, Node, Slide, Title, is_notes, rewrite, walk
from chalkdeck.problems import Mistake, Place, error_at
from chalkdeck.read.blocks import BlockReader
from chalkdeck.read.colon_blocks import BlockFolder
from chalkdeck.read.habits import marp, notes, quarto
from chalkdeck.read.images import arrange_images
from chalkdeck.read.inline import InlineReader
from chalkdeck.read.kinds import FENCES, kind_of, one_item_at_a_time
from chalkdeck.read.marks import Line, Tokens
from chalkdeck.read.raw_html import paired
from chalkdeck.read.slides import split_slides


class Parser:
    def __init__(self, context: Context, tokens: Tokens, labels: frozenset[str]) -> None:
        self.context, self.tokens = context, tokens
        self.inline = InlineReader(context, tokens, labels)

    def slides(self, text: str, start: Place, *, after_title: bool = False) -> list[Slide]:
        """`text` has a token for each formula. With `after_title`, the first is the title slide."""
        context, problems, settings = self.context, self.context.problems, self.context.settings
        if context.file.notes_marker:
            text = notes.as_blocks(text, context.file.notes_marker)
        lines = BlockFolder(self.tokens, problems, self._block_children).fold(text, start)
        first = Slide("section", kind="title" if after_title else "content", place=start)
        by_headings = settings.split == "headings"
        slides = split_slides(self._read(lines), first, problems, by_headings=by_headings)
        for slide in slides:
            marp.carry_over(slide, settings.marp, problems)
            rewrite(slide, self._by_kind)
            arrange_images(slide, settings.decimal)
            if "incremental" in slide.classes:
                one_item_at_a_time(slide)
        root, lines = Node(children=[*slides]), self.tokens.lines(text, start)
        problems += notes.doubtful_markers(lines, root)
        problems += quarto.unsupported(lines, walk(root, is_notes))
        return slides

    def _read(self, lines: list[Line]) -> list[Node]:
        return BlockReader(self.inline).read(lines)

    def _block_children(self, title: Line, lines: list[Line]) -> list[Node]:
        try:
            words, children = self.inline.markdown([title]), paired(self._read(lines))
        except Mistake as mistake:
            raise error_at(title.place, str(mistake)) from None
        return [Title(children=words, place=title.place), *children] if words else children

    def _by_kind(self, part: Node) -> Iterator[Node]:
        if isinstance(part, Block):
            with self.context.collecting(part.place):
                quarto.translate_block(part, self.context)
            if prepare := kind_of(part).prepare:
                prepare(part)
        elif isinstance(part, Code) and part.language in FENCES:
            with self.context.collecting(part.place):
                part = FENCES[part.language](part, self.context)
        yield part
