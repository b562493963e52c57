"""Reading the settings in course.yml and in a lesson's front matter."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from chalkdeck import yaml_files
from chalkdeck.course import foreign, words
from chalkdeck.course.settings import CELL_SWITCHES, Settings
from chalkdeck.problems import Mistake, Place, Problem, did_you_mean, error_at


def _text(node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode) and node.value:
        return ", ".join(map(_name, node.value))
    return _single(node)


def _name(node: yaml.Node) -> str:
    """An author may be given as in Quarto, with a name among other details."""
    details = node.value if isinstance(node, yaml.MappingNode) else ()
    return _single(next((value for key, value in details if key.value == "name"), node))


def _single(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake(
            "should be text; put it in single quotes if it starts with { or [, or has ': '"
        )
    return str(node.value).strip()


def _choice(options: dict[str, Any]) -> Callable[[yaml.Node], Any]:
    def read(node: yaml.Node) -> Any:
        if (typed := _single(node)).lower() not in options:
            allowed = " or ".join(f'"{option}"' for option in list(options)[:2])
            raise Mistake(f'should be {allowed}, not "{typed}"')
        return options[typed.lower()]

    return read


def _number(node: yaml.Node) -> float:
    if not re.fullmatch(r"-?\d+(\.\d+)?", typed := _single(node)):
        raise Mistake(f'should be a number, not "{typed}"')
    return float(typed)


def _seconds(node: yaml.Node) -> float:
    if (seconds := _number(node)) <= 0:
        raise Mistake("should be a number of seconds above 0")
    return seconds


def _macros(node: yaml.Node) -> dict[str, str]:
    if isinstance(node, yaml.ScalarNode) and not node.value:
        return {}
    if not isinstance(node, yaml.MappingNode):
        raise Mistake(r"should hold indented lines such as R: \mathbb{R}")
    macros = {"\\" + _single(name).lstrip("\\"): _single(body) for name, body in node.value}
    for name, body in macros.items():
        unescaped = re.sub(r"\\.", "", body)
        if unescaped.count("{") != unescaped.count("}"):
            raise Mistake(f"has a {name} whose braces do not match")
    return macros


def _repository(node: yaml.Node) -> str:
    pattern = r"(?:(?:https://|git@)?github\.com[/:])?([\w-]+/[\w.-]+?)(?:\.git)?/?"
    if not (found := re.fullmatch(pattern, typed := _single(node), re.A)):
        raise Mistake(f'should be the course\'s OWNER/NAME on GitHub, not "{typed}"')
    return found[1]


def _url(node: yaml.Node) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"]+", typed := _single(node)):
        raise Mistake(f'should be the address of the site, starting with https://, not "{typed}"')
    return typed


def _words(node: yaml.Node) -> dict[str, str]:
    if not isinstance(node, yaml.MappingNode):
        raise Mistake("should hold indented lines such as predict: Your guess")
    given = {_single(key).lower(): _single(word) for key, word in node.value}
    for key in given.keys() - set(words.KEYS):
        raise Mistake(f'has no "{key}"{did_you_mean(key, words.KEYS)}')
    return given


_yes_or_no = _choice({"true": True, "false": False, "yes": True, "no": False})


def _execute(node: yaml.Node) -> dict[str, bool]:
    if not isinstance(node, yaml.MappingNode):
        raise Mistake("should hold indented lines such as echo: false")
    # Quarto's other keys there are about its cache and its kernel.
    given = {_single(key): value for key, value in node.value}
    for key in given.keys() - {*CELL_SWITCHES, "warning", "freeze", "cache", "daemon"}:
        raise Mistake(f'has no "{key}"{did_you_mean(key, CELL_SWITCHES, list_all=True)}')
    return {key: _yes_or_no(given[key]) for key in CELL_SWITCHES if key in given}


_Readers = dict[str, Callable[[yaml.Node], Any]]
_SHARED_KEYS: _Readers = {
    **dict.fromkeys(("title", "subtitle", "author", "institution", "date", "footer"), _text),
    "lang": _single,
    "decimal": _choice({".": ".", ",": ","}),
    "split": _choice({"headings": "headings", "rules": "rules"}),
    "macros": _macros,
    "words": _words,
    "execute": _execute,
}
COURSE_KEYS: _Readers = _SHARED_KEYS | {
    "time_limit": _seconds,
    "repository": _repository,
    "url": _url,
}
LESSON_KEYS: _Readers = _SHARED_KEYS | {
    "kind": _choice({"lecture": "lecture", "lab": "lab"}),
    "solutions": _choice({"private": "private", "public": "public"}),
    "draft": _yes_or_no,
    "marp": _yes_or_no,
    "order": _number,
}


def read_settings(
    text: str, start: Place, inherited: Settings, *, of_lesson: bool
) -> tuple[Settings, list[Problem]]:
    """The settings that could be read, and the problems with the others."""
    keys = LESSON_KEYS if of_lesson else COURSE_KEYS
    document = yaml_files.compose(text, start)
    if document is None:
        return inherited, []
    if not isinstance(document, yaml.MappingNode):
        raise error_at(
            start.down(document.start_mark.line),
            'settings are lines of the form "key: value", with a space after the colon',
        )
    given: dict[str, Any] = {}
    places, problems = {}, []
    for key_node, node in document.value:
        key, place = str(key_node.value).lower(), start.down(key_node.start_mark.line)
        if key in places:
            problems.append(Problem(place, f'"{key}" is set twice'))
        elif key in keys:
            places[key] = place
            try:
                given[key] = keys[key](node)
            except Mistake as mistake:
                problems.append(Problem(place, f"{key} {mistake}"))
        elif key in LESSON_KEYS:
            problems.append(Problem(place, f'"{key}" is set in each lesson, not for the course'))
        elif key in COURSE_KEYS:
            problems.append(Problem(place, f'"{key}" is set in course.yml, not in a lesson'))
        elif of_lesson and key in foreign.SETTINGS:
            if foreign.SETTINGS[key] and f"{key} {node.value}" not in foreign.USUAL:
                message = f'"{key_node.value}" has no effect here; {foreign.SETTINGS[key]}'
                problems.append(Problem(place, message, warning=True))
        else:
            hint = did_you_mean(key, keys, list_all=True)
            problems.append(Problem(place, f'unknown setting "{key_node.value}"{hint}'))
    for key in ("macros", "words", "execute"):
        given[key] = getattr(inherited, key) | given.get(key, {})
    if given.get("marp"):
        given.setdefault("split", "rules")
    if of_lesson and given.get("date") in ("today", "now", "last-modified"):
        message = f'the date is shown as typed: "{given["date"]}"; write it out'
        problems.append(Problem(places["date"], message, warning=True))
    return inherited._replace(**given, places=inherited.places | places), problems
