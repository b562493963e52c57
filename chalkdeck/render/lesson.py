"""One lesson, from its text to its public and its presenter's page."""

import re
from dataclasses import dataclass, replace
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup

from chalkdeck.compute.memo import Memo
from chalkdeck.compute.results import Results, Wanted
from chalkdeck.course.blocks import fold
from chalkdeck.course.folder import Course
from chalkdeck.course.pieces import BLOCK, END, ORIGIN, Line
from chalkdeck.course.slides import Slide, split_slides
from chalkdeck.inputs import digest
from chalkdeck.problems import CourseError, Mistake, Problem
from chalkdeck.render.deck import Deck, Stage
from chalkdeck.render.definitions import Definitions
from chalkdeck.render.expanding import Expander
from chalkdeck.render.flow import Flow
from chalkdeck.render.math import Typesetter
from chalkdeck.render.media import Media, placed_svg
from chalkdeck.render.page import SLIDE_BREAK, Card, page_context
from chalkdeck.render.sources import Sources
from chalkdeck.render.tags import Tags, unbalanced_tag
from chalkdeck.render.theme import Theme

MAX_SLIDES = 5_000
_TEXT_SETTINGS = ("title", "subtitle", "author", "institution", "date", "footer")
_FIGURE_TOKEN = re.compile(f"{BLOCK}[0-9]+{END}")


class Rendered(NamedTuple):
    public: dict[str, bytes] | None  # By path in the site. None for a draft.
    presenter: dict[str, bytes]
    card: Card
    has_private_parts: bool


@dataclass
class _Version:
    """A slide as one audience sees it."""

    context: dict[str, Any]
    files: set[str]
    has_solutions: bool = False
    links_to_a_draft: bool = False


def render_lesson(
    sources: Sources, course: Course, theme: Theme, results: Results, memo: Memo
) -> Rendered:
    """Raises a CourseError with every problem. Warnings are left in the lesson's problems."""
    lesson = sources.lesson
    try:
        rendered = _Renderer(sources, course, theme, results, memo).run()
    except CourseError as error:
        raise CourseError(*_in_order([*lesson.problems, *error.problems])) from None
    lesson.problems[:] = _in_order(lesson.problems)
    if not all(problem.warning for problem in lesson.problems):
        raise CourseError(*lesson.problems)
    return rendered


def warm_up() -> None:
    """Loads now what the first edit would otherwise wait for."""
    from chalkdeck.render import code, markdown, math

    markdown.to_html("- *a*")
    math.katex()
    code.highlight("a = 1", "python")


def _in_order(problems: list[Problem]) -> list[Problem]:
    return sorted(set(problems))


class _Renderer:
    def __init__(
        self, sources: Sources, course: Course, theme: Theme, results: Results, memo: Memo
    ) -> None:
        self.sources, self.lesson, self.results = sources, sources.lesson, results
        self.settings, self.problems, pieces = (
            self.lesson.settings,
            self.lesson.problems,
            sources.pieces,
        )
        self.expander = Expander(sources, course.scripts, results, memo)
        self.typesetter = Typesetter(self.settings.macros, pieces, memo, self.problems)
        definitions = Definitions(pieces, self.settings.solutions == "public", self.problems)
        self.deck = Deck(pieces, theme, Media(sources, course), definitions, memo, self.problems)

    def run(self) -> Rendered:
        about = {key: self.text_setting(key) for key in _TEXT_SETTINGS}
        slides = self.slides(about["title"][0])
        shown = {key: html for key, (_, html) in about.items()}
        self.deck.stages = self.stages(slides)
        public, presenter, stage = [], [], None
        stages = iter(self.deck.stages)
        for slide in slides:
            stage = next(stages) if slide.kind == "stage" else stage
            context = {"lesson": shown, "course": self.lesson.course, "stage": stage}
            version = self.version(slide, context, presenter=False)
            if version.context["title"] or version.context["content"].strip():
                public.append(self.section(version))
            presenter.append(self.section(self.for_presenter(slide, context, version)))
        private = any(slide.notes for slide in slides) or any(v.has_solutions for _, v in presenter)
        svgs = self.figures()
        first = next((slide for slide in slides if slide.title and not slide.is_empty), None)
        name = self.deck.plain(first.title) if first else self.lesson.name
        card: Card = {
            "name": self.lesson.name,
            "title": str(shown["title"] or escape(name)),
            "subtitle": str(shown["subtitle"]),
            "date": str(shown["date"]),
            "order": self.settings.order,
            "draft": self.settings.draft,
            "public_solutions": self.settings.solutions == "public",
        }

        def files(sections: list[tuple[str, _Version]], for_presenter: bool) -> dict[str, bytes]:
            page = self.deck.theme.render(
                "deck.html",
                **page_context(
                    self.deck.theme, self.deck.media.root, self.lesson.course, for_presenter
                ),
                lang=self.settings.lang,
                name=name,
                lesson=shown,
                draft=self.settings.draft,
                stages=self.deck.stages,
                slides=Markup(SLIDE_BREAK),
            )
            body = SLIDE_BREAK.join(["", *(html for html, _ in sections), ""])
            page = _FIGURE_TOKEN.sub(
                lambda t: svgs.get(t[0], ""), page.replace(SLIDE_BREAK, body, 1)
            )
            media = {
                path: self.deck.media.files[path] for _, v in sections for path in sorted(v.files)
            }
            return media | {f"{self.lesson.name}/index.html": page.encode("utf-8", "replace")}

        return Rendered(
            None if self.settings.draft else files(public, False),
            files(presenter, True),
            card,
            private or self.settings.draft,
        )

    def text_setting(self, key: str) -> tuple[str, Markup]:
        """As marked text and as HTML: shown as typed, but for math and values."""
        text, place = getattr(self.settings, key), self.settings.places.get(key, self.lesson.start)
        if re.search(r"[$`]|\{\{|\\\(|<!--", text):
            expanded = self.expander.expand(self.sources.scan_setting(key, text, place))
            text = ORIGIN.sub("", self.typesetter.collapse(expanded))
        return text, self.flow(Slide(place), presenter=False).as_typed(text, place)

    def slides(self, title: str) -> list[Slide]:
        pieces, start = self.deck.pieces, self.lesson.start
        text = self.typesetter.collapse(self.expander.expand(self.lesson.path))
        opening = Slide(start, "title", title, "title") if title else Slide(start)
        slides = split_slides(
            fold(text, start, pieces, self.problems),
            pieces,
            opening,
            by_headings=self.settings.split == "headings",
            problems=self.problems,
        )
        if len(slides) > MAX_SLIDES:
            message = f"this lesson is past the limit of {MAX_SLIDES:,} slides; split it"
            raise CourseError(Problem(slides[MAX_SLIDES].place, message))
        for slide in slides:
            self.deck.definitions.take_from(slide)
        slides = [slide for slide in slides if not slide.is_empty or slide.notes]
        if not slides and not self.problems:
            raise CourseError(
                Problem(start, 'this lesson has no slides; start one with "## A title"')
            )
        self.deck.assign_ids(slides)
        return slides

    def flow(self, slide: Slide, *, presenter: bool, part: str = "") -> Flow:
        tags = Tags(self.deck, f"f{digest(slide.id.encode())[:8]}{part}-", presenter)
        return Flow(self.deck, tags, slide.place)

    def stages(self, slides: list[Slide]) -> list[Stage]:
        stages: list[Stage] = []
        for slide in slides:
            if slide.kind == "stage":
                flow = self.flow(slide, presenter=False)
                # The question is the first paragraph, without what belongs to its own slide.
                body = flow.body(slide.lines)
                first = re.match(r"<p>(.*?)</p>", body, re.S)
                parts = flow.phrase(slide.title, slide.place), first[1] if first else ""
                own = r'<sup class="footnote-mark">\d+</sup>|</?a\b[^>]*>|' + _FIGURE_TOKEN.pattern
                title, question = (Markup(re.sub(own, "", part)) for part in parts)
                stages.append(Stage(len(stages) + 1, slide.id, title, question))
        return stages

    def version(self, slide: Slide, context: dict[str, Any], *, presenter: bool) -> _Version:
        flow = replace(self.flow(slide, presenter=presenter), context=context)
        is_title = slide.kind == "title"
        title = context["lesson"]["title"] if is_title else flow.phrase(slide.title, slide.place)
        content = flow.body(slide.lines)
        if fault := unbalanced_tag(title + content):
            self.problems.append(Problem(slide.place, fault))
        given = [(name, self.deck.plain(value)) for name, value in slide.attributes.items()]
        attributes = flow.tags.attributes("section", given, [Line("", slide.place)])
        details = {
            "id": slide.id,
            "kind": slide.kind,
            "classes": [self.deck.plain(name) for name in slide.classes],
            "attributes": Markup(attributes),
            "title": title,
            "content": content,
            "footnotes": flow.footnote_bodies(),
            "notes": Markup(),
            "comments": [],
        }
        return _Version(
            context | details, flow.tags.files, bool(flow.solutions), flow.tags.hid_a_link
        )

    def for_presenter(self, slide: Slide, context: dict[str, Any], public: _Version) -> _Version:
        differs = public.has_solutions or public.links_to_a_draft
        version = self.version(slide, context, presenter=True) if differs else public
        flow = replace(self.flow(slide, presenter=True, part="n"), private=True, context=context)
        parts = [flow.body([Line(block.title, block.place), *block.lines]) for block in slide.notes]
        # Hidden steps in the notes would swallow key presses.
        notes = re.sub(
            r'(class="[^"]*)\bfragment\b', r"\1", "".join(parts + flow.footnote_bodies())
        )
        if fault := unbalanced_tag(notes):
            self.problems.append(Problem(slide.notes[0].place, fault))
        details = {
            "notes": Markup(notes),
            "comments": [c.strip() for c in slide.comments if c.strip()],
        }
        return _Version(
            version.context | details, version.files | flow.tags.files, version.has_solutions
        )

    def section(self, version: _Version) -> tuple[str, _Version]:
        html = self.deck.theme.render("slide.html", stages=self.deck.stages, **version.context)
        return html.replace(SLIDE_BREAK, "\n"), version

    def figures(self) -> dict[str, str]:
        wanted: Wanted = {}
        for use, _ in self.deck.figures.values():
            wanted.setdefault(use.script, set()).add(use.drawing)
        self.results.request(wanted)
        svgs = {}
        for token, (use, place) in self.deck.figures.items():
            try:
                svg = self.results.picture(use.script, use.drawing, self.lesson.inputs)
                svgs[token] = placed_svg(svg, use)
            except Mistake as mistake:
                self.problems.append(Problem(place, str(mistake)))
            except CourseError as error:
                self.problems += error.problems
        return svgs
