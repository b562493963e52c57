"""What a deck costs in Chromium: loading it, turning its slides, and dragging a slider."""

import gzip
import statistics
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser, Page

_PAINTED = "chalkdeck-painted"  # From then on, a deck loads the rest in the background.
_WHEN_READY = """addEventListener("ready", () => document.fonts.ready.then(() =>
  requestAnimationFrame(() => (window.readyAt = performance.now()))), true)"""
# The work from an action until its frame has been laid out and painted, without the wait for it.
_COST = """async (action) => {
  await new Promise((rested) => setTimeout(rested, 30));
  await new Promise(requestAnimationFrame);
  const began = performance.now();
  action();
  const channel = new MessageChannel();
  await new Promise((done) => { channel.port1.onmessage = done; channel.port2.postMessage(0); });
  return performance.now() - began;
}"""
_TURNS = f"""async () => {{
  const costs = [];
  for (let h = 1; h < Reveal.getTotalSlides(); h++) {{
    costs.push(await ({_COST})(() => Reveal.slide(h)));
  }}
  return costs;
}}"""
_DRAGS = f"""async () => {{
  const costs = [];
  for (const simulator of document.querySelectorAll(".simulator")) {{
    Reveal.slide(Reveal.getIndices(simulator.closest("section")).h, 0, 99);
    await chalkdeck.startWidgets(Reveal.getCurrentSlide());
    for (const slider of simulator.querySelectorAll("[type=range]")) {{
      for (let value = 0; value <= slider.max; value++) {{
        slider.value = value;
        const moved = new Event("input", {{ bubbles: true }});
        costs.push(await ({_COST})(() => slider.dispatchEvent(moved)));
      }}
    }}
  }}
  return costs;
}}"""


class Costs(NamedTuple):
    """In milliseconds and bytes."""

    load: float
    weight: int
    compressed: int
    turns: list[float]
    drags: list[float]


def first_slide_files(page: Page, deck: Path) -> set[Path]:
    """What a deck asks for until its first slide is painted, less what is for other slides."""
    events: list[str] = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.add_init_script(f'document.addEventListener("{_PAINTED}", (e) => console.log(e.type))')
    with page.expect_console_message(lambda message: message.text == _PAINTED):
        page.goto(deck.as_uri())
    urls = (event for event in events[: events.index(_PAINTED)] if event.startswith("file:"))
    files = {Path(url2pathname(urlsplit(url).path)) for url in urls}
    slide = page.evaluate("Reveal.getCurrentSlide().outerHTML")
    media = {file for file in files if file.parent.name == "media" and file.name not in slide}
    # reveal.js lays out the next few slides unseen, which asks for the fonts of their formulas.
    fonts = {file for file in files if file.name.startswith("KaTeX") and "katex" not in slide}
    return files - media - fonts


def costs_of(browser: Browser, deck: Path, repeats: int) -> Costs:
    with browser.new_page() as page:
        files = [file.read_bytes() for file in first_slide_files(page, deck)]
    loads = []
    for _ in range(repeats):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script(_WHEN_READY)
        page.goto(deck.as_uri(), wait_until="networkidle")
        loads.append(page.wait_for_function("window.readyAt").json_value())
    weights = sum(map(len, files)), sum(len(gzip.compress(data, 5)) for data in files)
    costs = Costs(statistics.median(loads), *weights, page.evaluate(_TURNS), page.evaluate(_DRAGS))
    for context in browser.contexts:
        context.close()
    return costs
