"""Courses in which every statement counts as slow, and what their builds say of steps."""

import re

from chalkdeck.script.steps.running import SLOW_VARIABLE
from tests.support.course import words


def all_slow(course):
    course.environment[SLOW_VARIABLE] = "0"
    return course


def _statement(course, file, line):
    return (course.root / file).read_text(encoding="utf-8").split("\n")[int(line) - 1].strip()


def reused(course, output):
    """The first line of each statement that was reused, as often as it was."""
    return [_statement(course, *place) for place in re.findall(r"reused (\S+):(\d+) ", output)]


def doubts(course, output):
    """By the first line of each statement that could not be saved, the reason."""
    found = re.findall(r"could not save (\S+):(\d+) \(.*? s\): it (.*)", output)
    return {_statement(course, file, line): reason for file, line, reason in found}


def shown(course, name="a"):
    return [words(slide.select_one(".body")) for slide in course.slides(name)]
