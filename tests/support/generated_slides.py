"""Seeded slides of figures, images, video, math, tables, code, columns and lists in random order.

Each part knows the most height that it can need, so a slide knows whether it has room without
asking the theme. Each word is unique and each picture has a colour, so both can be found again.
"""

import base64
import itertools
import random
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from tests.support.driving import FONTS_ARE_IN

# In pixels of a slide.
ROOM, GAP, LINE, PICTURE, FIGURE = 545, 20, 40, 240, 360
SHAPES = {"square": (900, 900), "tall": (500, 1400), "wide": (1600, 500), "icon": (60, 60)}
COLOURS = {
    "square": (200, 30, 30),
    "tall": (30, 160, 30),
    "wide": (30, 30, 200),
    "icon": (200, 30, 200),
    "video": (128, 128, 128),
    "one": (250, 160, 0),
    "two": (0, 200, 200),
}
SCRIPT = "from chalkdeck import figure\n" + "".join(
    f"@figure\ndef {name}(fig): fig.subplots().set_facecolor('#{bytes(COLOURS[name]).hex()}')\n"
    for name in ("one", "two")
)
# A moment of grey in full HD.
RECORD = """async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1920, height: 1080 });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "grey" });
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
  const paint = () => pen.fillRect(0, 0, 1920, 1080);
  const painting = setInterval(paint, 100);
  const chunks = [];
  recorder.ondataavailable = ({ data }) => {
    if (chunks.push(data) > 2 && new Blob(chunks).size > 1000) recorder.stop();
  };
  paint();
  recorder.start(100);
  await new Promise((stopped) => (recorder.onstop = stopped));
  clearInterval(painting);
  return btoa(String.fromCharCode(...new Uint8Array(await new Blob(chunks).arrayBuffer())));
}"""
# For each slide with all its steps shown: its scale, and where its words and pictures are.
SURVEY = """async () => {
  const all = (holder, selector) => [...holder.querySelectorAll(selector)];
  const pause = () => new Promise((go) => setTimeout(go, 40));
  while (!all(document, "video").every((video) => video.readyState)) await pause();
  Reveal.configure({ hash: false });
  const found = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, all(slide, ".fragment").length);
    await chalkdeck.startWidgets(slide);
    await (FONTS_ARE_IN)();
    const frame = slide.getBoundingClientRect();
    const unit = frame.width / 1280;
    const placed = ({ left, top, right, bottom }) =>
      [left - frame.left, top - frame.top, right - frame.left, bottom - frame.top]
        .map((at) => at / unit);
    const body = slide.querySelector(".body");
    const scale = Number(body.style.getPropertyValue("--fit") || 1);
    const words = [];
    const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentNode.closest(".katex-mathml, svg")) continue;
      for (const word of text.data.matchAll(/w\\d+x/g)) {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        words.push([word[0], placed(range.getBoundingClientRect())]);
      }
    }
    const pictures = all(body, "img, video, svg.plot").map((picture) => {
      const name = picture.alt ?? picture.getAttribute("aria-label");
      return [name, placed(picture.getBoundingClientRect())];
    });
    found.push({ id: slide.id, scale, words, pictures });
  }
  return found;
}""".replace("FONTS_ARE_IN", FONTS_ARE_IN)


class Part(NamedTuple):
    text: str
    height: float  # The most that it needs, with its pictures as small as they may be.
    is_curable: bool = True  # Or it overflows at any scale.


class Slide(NamedTuple):
    id: str
    text: str
    has_room: bool
    is_curable: bool


class Author:
    def __init__(self, seed):
        self.random, self._numbers = random.Random(seed), itertools.count()

    def word(self):
        return f"w{next(self._numbers)}x"

    def some(self, most, make):
        return [make() for _ in range(self.random.randint(1, most))]

    def sentence(self):
        return Part(f"{self.word()} is {self.word()}.", LINE)

    def fraction(self):
        tex = self.random.choice([r"-\frac{b}{w}", r"\sum_{i=1}^n y_j", r"\sqrt{g_{p_q}}"])
        return Part(f"{self.word()} is ${tex}$.", LINE + 12)

    def formula(self):
        return Part(rf"$$\text{{{self.word()}}} = \int_0^1 \frac{{a}}{{b}}$$", 115)

    def bullets(self, count=None):
        items = [f"- {self.word()}" for _ in range(count or self.random.randint(1, 8))]
        return Part("\n".join(items), 52 * len(items))

    def table(self):
        rows = self.some(5, lambda: f"| {self.word()} | 1.5 |")
        return Part("\n".join(["| a | b |", "|---|---|", *rows]), 51 * (len(rows) + 1))

    def code(self):
        lines = self.some(7, self.word)
        return Part("\n".join(["```", *lines, "```"]), 34 * (len(lines) + 1))

    def too_wide(self):
        first, last = self.word(), self.word()
        code = f"```\n{first} {'x' * 85} {last}\n```"
        formula = rf"$$\text{{{first}}}{' + x' * 19} + \text{{{last}}}$$"
        table = f"| {first} {'| heading ' * 9}| {last} |\n{'|---' * 11}|"
        return Part(self.random.choice([code, formula, table]), 70)

    def answer(self):
        return Part(f"::: answer\n{self.word()}\n:::", 100)

    def figure(self):
        size = self.random.choice(["", "", "{width=90%}", "{height=600}"])
        name = self.random.choice(["one", "two"])
        return Part(f"![{name}](figure:s.{name}){size}", FIGURE)

    def image(self):
        size = self.random.choice(["", "", "{width=75%}", "{width=100%}", "{height=700}"])
        name = self.random.choice([*SHAPES])
        return Part(f"![{name}]({name}.png){size}", PICTURE + 12)

    def html_image(self):
        name = self.random.choice([*SHAPES])
        image = f'<img src="{name}.png" alt="{name}"{self.random.choice(["", " width=80%"])}>'
        holder = self.random.choice(["{}", "<center>{}</center>", '<p align="center">{}</p>'])
        return Part(holder.format(image), PICTURE + 12)

    def video(self):
        size = self.random.choice(["", ' width="100%"'])
        return Part(f'<video src="a.webm" aria-label="video" controls{size}></video>', PICTURE + 12)

    def stack(self):
        layers = self.random.choice(
            [
                "![one](figure:s.one)\n\n::: fragment\n![two](figure:s.two)\n:::",
                "![square](square.png)\n\n![wide](wide.png){.fragment}",
                "![tall](tall.png){.fragment width=60%}\n![square](square.png){.fragment}",
                '<img src="square.png" alt="square"><img src="tall.png" alt="tall" class=fragment>',
            ]
        )
        return Part(f'<div class="r-stack">\n\n{layers}\n\n</div>', FIGURE)

    def columns(self):
        kinds = [self.bullets, self.fraction, self.code, self.figure, self.image, self.video]
        sides = [joined(self.some(2, lambda: self.random.choice(kinds)())) for _ in range(2)]
        text = "".join(f"::: column\n{side.text}\n:::\n" for side in sides)
        return Part(f"::: columns\n{text}:::", max(side.height for side in sides))

    def incurable(self):
        style = self.random.choice(
            ["width: 130%", "height: 130%", "aspect-ratio: 1", "position: absolute; top: 150%"]
        )
        return Part(f'<div style="{style}">{self.word()}</div>', LINE, is_curable=False)

    def any_part(self):
        text = [self.sentence, self.fraction, self.formula, self.bullets, self.table, self.code]
        pictures = [self.figure, self.image, self.html_image, self.video, self.stack]
        others = [self.too_wide, self.answer, self.columns, self.incurable]
        return self.random.choice([*text, *pictures, *others])()

    def known_cases(self):
        figure = Part("![one](figure:s.one)", FIGURE)
        return [
            [figure, Part(rf"The {self.word()} is $-\frac{{b}}{{w}}$.", LINE + 12)],
            [self.sentence(), Part("![square](square.png){width=75%}", PICTURE)],
            [Part('<video src="a.webm" aria-label="video" controls></video>', PICTURE)],
            [Part(f'<div class="r-stack">\n\n{figure.text}\n\n{figure.text}\n\n</div>', FIGURE)],
            [self.bullets(6), figure],
            [Part(f'<div style="display: flex">\n\n{figure.text}\n\n</div>', FIGURE)],
            [self.bullets(25)],
        ]


def joined(parts):
    height = sum(part.height for part in parts) + GAP * (len(parts) - 1)
    text = "\n\n".join(part.text for part in parts)
    return Part(text, height, all(part.is_curable for part in parts))


def generate(seed=1, count=50):
    author, slides = Author(seed), []
    bodies = author.known_cases() + [author.some(4, author.any_part) for _ in range(count)]
    for number, body in enumerate(map(joined, bodies)):
        look = author.random.choice(["", "", "", " .center", " .smaller"])
        notes = f"::: notes\n{author.word()}\n:::"
        text = f"## Slide s{number}: {{#s{number}{look}}}\n\n{body.text}\n\n{notes}\n\n"
        slides.append(Slide(f"s{number}", text, body.height <= ROOM, body.is_curable))
    return slides


def write(course, slides, browser):
    for name, size in SHAPES.items():
        Image.new("RGB", size, COLOURS[name]).save(png := BytesIO(), "PNG")
        course.write(f"content/{name}.png", png.getvalue())
    with browser.new_page() as page:
        course.write("content/a.webm", base64.b64decode(page.evaluate(RECORD)))
    return course.script(SCRIPT).lesson("".join(slide.text for slide in slides))


def is_readable(seen):
    """Whether all of a surveyed slide is above its footer, and large enough for the back row."""
    boxes = [box for _, box in seen["words"] + seen["pictures"]]
    is_inside = all(x0 >= 0 and y0 >= 0 and x1 <= 1280 and y1 <= 690 for x0, y0, x1, y1 in boxes)
    smallest = min((min(x1 - x0, y1 - y0) for _, (x0, y0, x1, y1) in seen["pictures"]), default=99)
    return is_inside and seen["scale"] >= 0.7 and smallest > 15


def misfits(slides, survey):
    """The slides that shrank though they have room, or that shrinking could save and did not."""

    def is_misfit(slide, seen):
        if slide.has_room and seen["scale"] < 1:
            return True
        return slide.is_curable and not is_readable(seen | {"scale": 1})

    pairs = zip(slides, survey, strict=True)
    return [(slide.text, seen) for slide, seen in pairs if is_misfit(slide, seen)]
