"""Opening decks and working their controls in a browser."""

# The scale of the current slide's body, and what reaches outside the room that it has.
LAYOUT = """() => {
  const slide = Reveal.getCurrentSlide();
  const room = slide.querySelector(".room").getBoundingClientRect();
  const parts = slide.querySelectorAll(".body :is(p, li, table, .line, .plot, img, .katex-html)");
  const outside = [...parts].filter((part) => {
    const box = part.getBoundingClientRect();
    const beyond = Math.max(box.right - room.right, box.bottom - room.bottom, room.left - box.left);
    return box.height && beyond > 2;
  });
  const scale = Number(slide.querySelector(".body").style.getPropertyValue("--fit") || 1);
  return { id: slide.id, scale, outside: outside.map((part) => part.textContent.slice(0, 40)) };
}"""

# Resolves once the fonts that were asked for are in, and the slide has been fitted to them.
FONTS_ARE_IN = """async () => {
  const pause = () => new Promise((go) => setTimeout(go, 40));
  if (document.fonts.status === "loaded") return;
  while (document.fonts.status !== "loaded") await pause();
  await pause();
}"""


def open_deck(page, url):
    page.goto(url)
    page.wait_for_selector(".reveal.ready")
    page.evaluate("chalkdeck.loadFigures(document)")


def layout(page):
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return page.evaluate(LAYOUT)


def number(text):
    return None if text == "–" else float(text.replace("−", "-").rstrip("%"))


def open_slide(page, url, id, widget):
    open_deck(page, f"{url}#/{id}")
    found = page.locator(f"#{id} {widget}.ready")
    found.wait_for(state="attached")
    layout(page)
    return found


def slide_to(simulator, *values):
    """Moves each slider, by its keys, until it shows its value."""
    for slider, value in zip(simulator.get_by_role("slider").all(), values, strict=True):
        for _ in range(int(slider.get_attribute("max")) + 1):
            shown = number(slider.get_attribute("aria-valuetext"))
            if shown == value:
                break
            slider.press("ArrowRight" if shown < value else "ArrowLeft")
        assert shown == value


def read_outs(simulator):
    return [number(text) for text in simulator.locator(".readout output").all_inner_texts()]
