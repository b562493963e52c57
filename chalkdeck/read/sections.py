"""Cutting a lesson's text into sections that can be read apart, so that an edit reads only one.

A section is usually a slide. The cuts need not be exact: a wrong one leaves something unclosed,
which is an error, and after any error the lesson is read again in one piece.
"""

import re
from typing import NamedTuple

from chalkdeck.problems import Place

_LANDMARK = re.compile(
    r"\n(?:(?P<heading>##? )|(?P<rule>---+ *(?=\n))"
    r"| *(?P<fence>```+|~~~+)(?:[^\n]*+\n)+? *(?P=fence)"
    r"| *:::+ *(?P<block>[^\s:]?))"
    r"|<!--(?s:.*?)(?:-->|\Z)"
    r"|\{%-? *(?P<statement>\w+)(?P<assigns>[^%=]*=)?"
)
_OPENERS = {"for", "if", "macro", "call", "filter", "with", "block", "raw", "extends"}
_DEFINITION = r"\{%-? *(?:set|macro|import|from)\b([^=(%]*)"


class Section(NamedTuple):
    text: str
    start: Place


def cut(text: str, start: Place, *, by_headings: bool) -> list[Section]:
    sections, done, depth = [], 0, 0
    has_title = False  # The first heading after a rule is the title of that rule's slide.
    for found in _LANDMARK.finditer(f"\n{text}"):
        if statement := found["statement"]:
            opens = statement in _OPENERS or (statement == "set" and not found["assigns"])
            depth += opens - statement.startswith("end")
        elif found["block"] is not None:
            depth += 1 if found["block"] else -1
        elif found["rule"] or found["heading"]:
            starts = found["rule"] or (by_headings and has_title)
            if starts and not depth and found.start() > done:
                sections.append(Section(text[done : found.start()], start))
                done, start = found.start(), start.down(sections[-1].text.count("\n"))
            has_title = not found["rule"] and (has_title or not depth)
    return [*sections, Section(text[done:], start)]


def sharing_variables(sections: list[Section]) -> list[Section]:
    """Those that set a Jinja variable or macro, or may use one. They must be expanded together."""
    with_statements = (section.text for section in sections if "{%" in section.text)
    definitions = (found for text in with_statements for found in re.findall(_DEFINITION, text))
    if not (names := {name for found in definitions for name in re.findall(r"\w+", found)}):
        return []
    mention = re.compile(rf"\b(?:include|{'|'.join(sorted(names))})\b")
    return [section for section in sections if "{" in section.text and mention.search(section.text)]
