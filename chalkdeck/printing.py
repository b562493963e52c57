"""`chalkdeck pdf`: printing each lesson that has no PDF yet."""

import re
from functools import partial

from playwright.async_api import Page

from chalkdeck.browser import SETTLED, Visit, visit_all
from chalkdeck.build.builder import Builder
from chalkdeck.build.rebuild import Rebuild
from chalkdeck.course.addresses import MAIN, handout
from chalkdeck.inputs import ENGINE
from chalkdeck.problems import Place
from chalkdeck.publish.pdfs import pdf_owner
from chalkdeck.publish.site import OUR_PDF, Entry, Site
from chalkdeck.report import Report

_CREATOR = re.compile(rb"/Creator \(Mozilla.*\)")


def print_course(builder: Builder, report: Report) -> int:
    """Returns how many PDFs were due. A lesson with a problem gets none: its deck is outdated."""
    with builder.open(report) as workspace:
        broken = report.broken
        due = [
            (site, name)
            for name in workspace.course.lessons
            for site in workspace.sites.in_use
            if name in site.entries
            and name not in broken
            and pdf_owner(site, name) not in site.entries
        ]

        async def save(site: Site, name: str, page: Page) -> None:
            path = handout(name, "pdf")
            files = {path: await _print(page)}
            site.write(pdf_owner(site, name), Entry.of(files), files)
            report.say(f"printed {site.name}/{path}")

        visits = [
            Visit(
                f"{(site.folder / name / MAIN).as_uri()}?print-pdf",
                Place(workspace.course.lessons[name], 1),
                partial(save, site, name),
            )
            for site, name in due
        ]
        if visits:
            workspace.callback(Rebuild(workspace).publish_index)
            visit_all(visits, ENGINE / "theme/scripts/printing.js")
    return len(due)


async def _print(page: Page) -> bytes:
    await page.evaluate("chalkdeckPrinting.laidOut")
    # Slides are fitted under the styles that they are printed with.
    await page.emulate_media(media="print")
    await page.evaluate(SETTLED)
    await page.evaluate("chalkdeckPrinting.finish()")
    await page.evaluate(SETTLED)  # For the notes, which may have fonts and pictures of their own.
    await page.evaluate("chalkdeckPrinting.stillVideos()")
    pdf = await page.pdf(
        prefer_css_page_size=True, print_background=True, outline=True, tagged=True
    )
    # By this a site knows its own. It is padded, as a PDF finds its parts by their offsets.
    return _CREATOR.sub(lambda browser: OUR_PDF.ljust(len(browser[0])), pdf, 1)
