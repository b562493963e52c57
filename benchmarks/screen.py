"""From saving a file to seeing the change in Chromium."""

import socket
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from benchmarks.timing import Command, edit
from tests.support.chromium import launch

# Checked at every frame. chalkdeck puts a figure's text in the slide; Quarto shows an image file.
_SHOWS = """([mark, savedAt]) => {
  const slide = document.querySelector(".reveal.ready section.present");
  const image = slide?.querySelector("img");
  if (mark.startsWith("title") && image) {
    return performance.timeOrigin > savedAt && image.complete && image.naturalWidth > 0;
  }
  return slide?.textContent.includes(mark);
}"""
_PATIENCE_MS = 120_000


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def save_to_screen(
    serve: Callable[[int], Command], address: str, edits: list[tuple[Path, str]], repeats: int
) -> list[float]:
    """The median for each edit, after one save that is not timed."""
    port = free_port()
    with serve(port).running(), sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
        for _ in range(240):
            time.sleep(0.5)
            try:
                page.goto(f"http://127.0.0.1:{port}/{address}")
                break
            except Error:
                continue
        page.wait_for_selector(".reveal.ready section.present", timeout=_PATIENCE_MS)

        def once(file: Path, mark: str) -> float:
            time.sleep(1.5)  # An author's pause, in which the last build ends.
            saved_at = time.time()
            shown = [edit(file, mark), saved_at * 1000]
            page.wait_for_function(_SHOWS, arg=shown, timeout=_PATIENCE_MS)
            return time.time() - saved_at

        return [statistics.median([once(*e) for _ in range(repeats + 1)][1:]) for e in edits]
