"""A build: read, compute, render, publish, for whatever is stale.

Imports are made where they are needed: loading Jinja takes longer than a build with nothing to do.
"""

import os
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from chalkdeck.compute.cache import Cache
from chalkdeck.compute.memo import Memo
from chalkdeck.course.folder import CONTENT, survey
from chalkdeck.course.settings import DEFAULTS, Settings
from chalkdeck.inputs import Inputs, Snapshot, merge
from chalkdeck.problems import CourseError, Place, Problem
from chalkdeck.publish.site import PRESENTER, PUBLIC, Entry
from chalkdeck.publish.sites import Record, Sites
from chalkdeck.report import Report

if TYPE_CHECKING:
    from chalkdeck.builder import Builder
    from chalkdeck.compute.results import Results, Wanted
    from chalkdeck.render.ledger import Ledger
    from chalkdeck.render.sources import Sources
    from chalkdeck.render.theme import Theme


def _figures_edited(inputs: Inputs, snapshot: Snapshot) -> int:
    code = [fact for fact in inputs if fact.kind == "code"]
    edited = {(fact.subject, fact.part) for fact in code if snapshot.observe(fact) != inputs[fact]}
    return sum(bool(name and edited & {(script, name), (script, "")}) for _, script, name in code)


class Build:
    def __init__(self, builder: "Builder", report: Report, finishing: ExitStack) -> None:
        self.builder, self.report, self.finishing = builder, report, finishing
        self.cache = Cache(builder.root, builder.engine, self.wait_for_other_build)
        finishing.callback(self.cache.close)
        self.snapshot = builder.snapshot = Snapshot(builder.root, self.kept_by_path("outlines"))
        # Sources are read at every build; only outputs are trusted by their size and times.
        self.sites = Sites(self.snapshot, self.cache, report, self.kept_by_path("outputs"))
        for site in self.sites.both:
            finishing.callback(site.settle)
        self.course = survey(self.snapshot)
        self.failed: set[str] = set()

    def run(self) -> None:
        lessons, sites = self.course.lessons, self.sites
        for problem in self.course.problems:
            self.report.add(problem)
        if not lessons:
            self.report.add(Problem(Place(CONTENT), "there is no lesson here; add a Markdown file"))
        sites.keep_only(lessons)
        # However the build ends: a PDF may show what has since been made private.
        self.finishing.callback(sites.withdraw_pdfs)
        had_presenter = sites.want_presenter
        self.build_lessons(had_presenter)
        if sites.want_presenter and not had_presenter:
            self.build_lessons(True)  # The first notes bring every other deck into presenter/.
        if not sites.want_presenter:
            sites.presenter.withdraw(*sites.presenter.entries)
        if "results" in vars(self):
            self.results.finish(self.course)
        sites.publish_assets(lambda: self.theme)
        sites.withdraw_pdfs()
        self.publish_index()
        self.cache.keep_owners("lesson", lessons.values())
        self.report.decks = {
            site.name: [name for name in lessons if name in site.entries] for site in sites.in_use
        }

    def build_lessons(self, with_presenter: bool) -> None:
        sites = self.sites.both if with_presenter else [self.sites.public]
        stale = {
            name: reason
            for name, path in self.course.lessons.items()
            if name not in self.failed
            and (reason := self.sites.why_stale("lesson", path, name, sites))
        }
        if not stale and not self.builder.has_runs:
            return
        self.report.rebuilt = True
        self.start_workers_early([self.course.lessons[name] for name in stale])
        read = {name: sources for name in stale if (sources := self.read(name))}
        wanted = {name: sources.forecast(self.course.scripts) for name, sources in read.items()}
        self.compute(list(wanted.values()))
        self.sites.publish_assets(lambda: self.theme)
        # A lesson that waits for no script should not queue behind one that does.
        order = sorted(read, key=lambda name: any(map(self.results.is_running, wanted[name])))
        for count, name in enumerate(order, 1):
            self.builder.check_interrupt()
            if ledger := self.render_and_publish(read.pop(name), with_presenter):
                progress = f"[{count}/{len(order)}] " * (len(order) > 1)
                self.results.store_finished()
                self.report.say(f"{progress}built {self.course.lessons[name]}: {stale[name]}")
                self.tell_changes(self.course.lessons[name], ledger)

    def tell_changes(self, path: str, ledger: "Ledger") -> None:
        for line in ledger.changes_since(self.cache.get("lesson", path, "ledger") or ledger):
            self.report.say(f"  {line}")
        self.cache.put("lesson", path, "ledger", ledger)

    def start_workers_early(self, stale_lessons: list[str]) -> None:
        """Loading matplotlib is the longest step, so it starts before any lesson is read."""
        figures = 0
        for path in stale_lessons:
            if record := self.cache.get("lesson", path, "record"):
                figures += _figures_edited(record.inputs, self.snapshot)
            elif self.cache.is_new:
                with suppress(OSError):
                    figures += self.snapshot.read(path, {}).count(b"(figure:")
        if figures:
            self.builder.workers.start(figures)

    def read(self, name: str) -> "Sources | None":
        from chalkdeck.course.lesson import may_release_solutions, read_lesson
        from chalkdeck.render.sources import Sources

        settings, inputs, problems = self.course_settings
        path = self.course.lessons[name]
        memo = Memo(self.cache, "lesson", path)
        # What is no longer meant to be public goes even if the lesson cannot be built.
        before = self.sites.public.entries.get(name)
        was_released = before and before.card and before.card["public_solutions"]
        try:
            lesson = read_lesson(self.snapshot, path, settings, dict(inputs), memo)
        except CourseError as error:
            if was_released and not may_release_solutions(self.snapshot, path):
                self.sites.public.withdraw(name)
            self.fail(name, (*problems, *error.problems))
            return None
        if lesson.settings.draft or (was_released and lesson.settings.solutions != "public"):
            self.sites.public.withdraw(name)
        if problems:
            self.fail(name, (*problems, *lesson.problems))
            return None
        return Sources(lesson, self.snapshot, memo)

    def compute(self, forecasts: list["Wanted"]) -> None:
        wanted: Wanted = {}
        for forecast in forecasts:
            for script, drawings in forecast.items():
                wanted.setdefault(script, set()).update(drawings)
        if "results" not in vars(self):
            self.results.adopt_runs(wanted)
        self.results.request(wanted)

    def render_and_publish(self, sources: "Sources", with_presenter: bool) -> "Ledger | None":
        from chalkdeck.render.lesson import render_lesson

        lesson = sources.lesson
        try:
            deck = render_lesson(sources, self.course, self.theme, self.results)
            public = Entry.of(deck.public, deck.card) if deck.public else None
            presenter = Entry.of(deck.presenter, deck.card, deck.has_private_parts)
            if public and deck.public:
                self.sites.public.write(lesson.name, public, deck.public)
            if with_presenter or presenter.private:
                self.sites.presenter.write(lesson.name, presenter, deck.presenter)
        except CourseError as error:
            self.fail(lesson.name, error.problems, draft=lesson.settings.draft)
            return None
        self.builder.published()
        sources.memo.save()
        merge(lesson.inputs, self.theme.inputs)
        record = Record(
            lesson.inputs, {PUBLIC: public, PRESENTER: presenter}, tuple(lesson.problems)
        )
        self.cache.put("lesson", lesson.path, "record", record)
        for warning in record.warnings:
            self.report.add(warning)
        return deck.ledger

    def publish_index(self) -> None:
        self.sites.publish_index(lambda: self.theme, lambda: self.course_settings)

    def fail(self, name: str, problems: tuple[Problem, ...], *, draft: bool = False) -> None:
        self.failed.add(name)
        for problem in problems:
            self.report.add(problem, lesson=name, fails=not draft)
        kept = any(name in site.entries for site in self.sites.both)
        outcome = "keeps its last good deck" if kept else "was not built"
        self.report.outcomes.append(f"{self.course.lessons[name]}{' (a draft)' * draft} {outcome}.")

    @cached_property
    def course_settings(self) -> tuple[Settings, Inputs, tuple[Problem, ...]]:
        from chalkdeck.course.lesson import read_course

        inputs: Inputs = {}
        memo = Memo(self.cache, "course", "settings")
        try:
            settings = read_course(self.snapshot, inputs, memo)
        except CourseError as error:
            return DEFAULTS, inputs, error.problems
        memo.save()
        return settings, inputs, ()

    @cached_property
    def theme(self) -> "Theme":
        from chalkdeck.render.theme import Theme

        return Theme(self.snapshot, self.cache)

    @cached_property
    def results(self) -> "Results":
        from chalkdeck.compute.results import Results

        builder = self.builder
        builder.workers.time_limit = self.course_settings[0].time_limit
        results = Results(
            self.snapshot, self.cache, builder.workers, self.report, builder.check_interrupt
        )
        self.finishing.callback(results.store_finished)
        return results

    def wait_for_other_build(self) -> None:
        self.report.waiting("waiting for another build of this course")

    def kept_by_path(self, name: str) -> dict[str, Any]:
        """A table that is stored again when the build ends, without the files that are gone."""
        before = self.cache.get("course", "", name) or {}
        table = dict(before)

        def store() -> None:
            if table != before:
                gone = [path for path in table if not os.path.isfile(os.path.join(root, path))]
                self.cache.put("course", "", name, {p: table[p] for p in table.keys() - gone})

        root = self.builder.root
        self.finishing.callback(store)
        return table
