"""The tables for simulators, the other commands and the browser."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import lecture, marp
from benchmarks.in_browser import costs_of
from benchmarks.ours import Course
from benchmarks.tables import milliseconds, row, seconds, table
from benchmarks.timing import median, time_edit
from tests.support.chromium import launch


def simulators(scratch: Path, repeats: int) -> None:
    figures, live = Course(scratch / "figures"), Course(scratch / "live")
    lecture.write_figures_alone(figures.root)
    lecture.write_simulator(live.root)
    plain, played = (median(course.cold, 3 * repeats) for course in (figures, live))
    media = live.root.glob("slides/assets/media/*.js")
    (data,) = (file for file in media if not file.stem.endswith("-figure"))
    table("Cold build of", "Time", "Ratio", "Target", "Its data")
    row("ten plain figures", seconds(plain), "", "", "")
    verdict = "under 2×" + " (missed)" * (played >= 2 * plain)
    size = f"{data.stat().st_size / 1000:.0f} KB"
    row(
        "a simulator of 41 × 41 positions", seconds(played), f"{played / plain:.2f}×", verdict, size
    )


def against_marp(scratch: Path, repeats: int) -> None:
    course = Course.generated(scratch / "printed")
    theirs = marp.pdf_command(course.root, scratch / "marp")
    theirs.seconds()
    ours, other = median(course.pdf, repeats), median(theirs.seconds, repeats)
    table("40 slides as PDF", "Time", "Ratio")
    row(f"Marp {marp.VERSION}: one PDF", seconds(other), "")
    row("chalkdeck: the students' and the presenter's", seconds(ours), f"{other / ours:.2f}×")


def commands(scratch: Path, repeats: int) -> None:
    cases = (
        "`build`, cold",
        "Nothing changed",
        "One word",
        "A word in the lab",
        "`check`",
        "`pdf`",
    )
    table("Course", *cases, "`pdf`, one word", "`clean`")
    measured = []
    for name, copies in (("the shipped course", 1), ("ten copies of it", 10)):
        course = Course.shipped(scratch / f"copies{copies}", copies)
        slow = repeats if copies == 1 else 1
        lab = (
            course.root / "content/titanic-lab.md",
            lecture.WORD,
            course.root / "slides/titanic-lab",
        )
        in_lab = partial(time_edit, course.build, *lab)
        times = [median(course.cold, slow)]
        times += [median(case, repeats) for case in (course.build.seconds, course.prose, in_lab)]
        times += [median(case, slow) for case in (course.command("check").seconds, course.pdf)]
        edited = *course.edits[0], course.root / "slides" / course.lesson
        times.append(median(partial(time_edit, course.command("pdf"), *edited), repeats))
        measured.append([*times, course.command("clean").seconds()])
        row(name, *map(seconds, measured[-1]))
    row("ten ÷ one", *(f"{ten / one:.1f}×" for one, ten in zip(*measured, strict=True)))
    new = median(lambda: course.command("new", tempfile.mkdtemp(dir=scratch)).seconds(), repeats)
    print(f"\n`chalkdeck new` takes {seconds(new)}.")


def decks(scratch: Path, repeats: int) -> None:
    shipped, live = Course.shipped(scratch / "decks"), Course(scratch / "dragged")
    long = Course.generated(scratch / "long", slides=400)
    lecture.write_simulator(live.root)
    table("Deck", "Load", "First slide", "Gzipped", "Slide turn (worst)", "Slider step (worst)")
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        for name, course, lesson in (
            ("Logistic regression", shipped, "logistic-regression"),
            ("Classification", shipped, "classification"),
            ("400 slides", long, long.lesson),
            ("41 × 41 positions", live, live.lesson),
        ):
            course.build.seconds()
            costs = costs_of(chromium, course.root / "slides" / lesson / "index.html", repeats)
            weights = (f"{size / 1000:.0f} KB" for size in (costs.weight, costs.compressed))
            row(name, milliseconds(costs.load), *weights, *map(_spread, (costs.turns, costs.drags)))


def _spread(times: list[float]) -> str:
    return f"{milliseconds(statistics.median(times))} ({milliseconds(max(times))})" if times else ""
