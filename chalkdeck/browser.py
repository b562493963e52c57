"""Finding Chromium, and opening built pages in it with no network."""

import asyncio
import os
import shutil
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.async_api import Error, Page, async_playwright

from chalkdeck.compute.workers import CORES
from chalkdeck.problems import Place, error_at

_MOST_PAGES = 6  # Each takes a few hundred megabytes.
# Chrome first: Ubuntu's Chromium is a snap, which can read neither /tmp nor hidden folders.
_NAMES = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge")
_MACOS_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_PATIENCE_MS = 300_000  # For a deck of thousands of slides.
# Resolves once fonts, images, videos and widgets are in.
SETTLED = """async () => {
  await chalkdeck.startWidgets(document);
  for (const image of document.images) image.loading = "eager";
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  const videos = [...document.querySelectorAll("video")];
  const isComing = (video) => !video.readyState && video.networkState === video.NETWORK_LOADING;
  for (const end = Date.now() + 30_000; videos.some(isComing) && Date.now() < end; ) {
    await new Promise((later) => setTimeout(later, 20));
  }
  await document.fonts.ready;
}"""


class Visit(NamedTuple):
    url: str
    lesson: Place  # What a failure is blamed on.
    work: Callable[[Page], Awaitable[None]]


def usual_places() -> Iterator[Path]:
    """Where macOS and Windows install a browser, for every user or for one."""
    for app in _MACOS_APPS:
        for folder in ("/", os.getenv("HOME", "/")):
            yield Path(folder, f"Applications/{app}.app/Contents/MacOS/{app}")
    for program in _WINDOWS_PROGRAMS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if variable in os.environ:
                yield Path(os.environ[variable], program)


def find(playwrights_own: str) -> str | None:
    if chosen := os.environ.get("CHROMIUM"):
        return shutil.which(chosen)
    candidates = [*map(shutil.which, _NAMES), *map(str, usual_places()), playwrights_own]
    return next((path for path in candidates if path and Path(path).is_file()), None)


def launch_options(playwrights_own: str) -> dict[str, Any]:
    if not (path := find(playwrights_own)):
        raise error_at(
            Place("chalkdeck"),
            "this needs Chrome, Chromium or Edge. Install one, set CHROMIUM to its path, "
            f"or run: {sys.executable} -m playwright install chromium",
        )
    # No name resolves, as in a room with no network.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return {"executable_path": path, "args": [offline]}


def visit_all(visits: list[Visit], script: Path) -> None:
    """Works on a page for each core at a time. `script` runs in each before its own scripts."""
    with _failing_at(Place("chalkdeck")):
        asyncio.run(_visit_all(visits, script))


async def _visit_all(visits: list[Visit], script: Path) -> None:
    async def visit_in_turn() -> None:
        for url, lesson, work in waiting:
            with _failing_at(lesson):
                page = await context.new_page()
                await page.goto(url, timeout=_PATIENCE_MS)
                await work(page)
                await page.close()

    waiting = iter(visits)
    async with async_playwright() as playwright:
        chromium = playwright.chromium
        browser = await chromium.launch(**launch_options(chromium.executable_path))
        context = await browser.new_context(viewport={"width": 1280, "height": 720})
        await context.add_init_script(path=script)
        visitors = (visit_in_turn() for _ in range(min(CORES, _MOST_PAGES)))
        # After a failure the others finish, so that their work is not lost.
        for outcome in await asyncio.gather(*visitors, return_exceptions=True):
            if outcome is not None:
                raise outcome


@contextmanager
def _failing_at(place: Place) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise error_at(place, f"the browser failed: {error.message.splitlines()[0]}") from None
