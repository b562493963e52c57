"""The settings of other tools, and the signs by which their files are known."""

import re

_HIDE_NUMBERS = "to hide the slides' numbers, put .page-number { display: none } in a CSS file"
# Values that ask for what chalkdeck does anyway.
USUAL = {"paginate true", "slide-number true", "format revealjs", "size 16:9", "theme default"}
_CSS = "the look is set by a CSS file in templates/"
# By directive: what to do instead, or nothing if chalkdeck does the same unasked.
MARP_DIRECTIVES = {
    "math": "",
    "paginate": _HIDE_NUMBERS,
    **dict.fromkeys(("theme", "style", "class", "color"), _CSS),
    **dict.fromkeys(
        (f"background{part}" for part in ("color", "image", "position", "repeat", "size")),
        'give a heading {background-color="…"} or {background-image="…"}',
    ),
    "header": 'a "# Stage" heading labels the slides under it',
    "footer": "set footer: at the top of the lesson",
    "size": "slides are 16:9",
    "headingdivider": "without marp: true, each # and ## starts a slide",
    "transition": 'give a heading {transition="fade"}',
}
# By setting: what to do instead, or nothing if none is needed.
_QUARTO_SETTINGS = {
    "jupyter": "",
    "slide-number": _HIDE_NUMBERS,
    "format": "nor has what is under it: set footer: at the top, and the look in templates/",
    "css": "put the file in templates/",
    "logo": "add it in templates/slide.html",
    "incremental": 'put a list in "::: incremental"',
    "toc": 'a "::: roadmap" block lists the stages',
    "bibliography": "cite in a footnote",
    "editor": "",
}
_REVEAL_MD_SETTINGS = {
    **dict.fromkeys(("separator", "verticalseparator"), "only --- starts a new slide"),
    "highlighttheme": _CSS,
    "revealoptions": "set chalkdeck.options in a script in templates/",
}
SETTINGS = MARP_DIRECTIVES | _QUARTO_SETTINGS | _REVEAL_MD_SETTINGS

_REVEAL_MD_NOTES, _REMARK_NOTES = r"(?i:notes?):", r"\?\?\?"
ANY_NOTES_MARKER = f"{_REVEAL_MD_NOTES}|{_REMARK_NOTES}"
_REVEAL_MD_SIGN = rf"(?im)^(?:{'|'.join(_REVEAL_MD_SETTINGS)}) *:|<!-- *\.(?:slide|element) *:"
_REMARK_SIGN = (
    r"(?m)(?:\A|^---\n)\n*(?:class|layout|name|template|count): +\S"
    r"|^--$|^\.(?:center|left|right|footnote|[\w-]+-column|pull-\w+)\["
)


def notes_marker(front_matter: str, body: str) -> str:
    """The pattern of what starts notes in a file from reveal-md or remark. Empty for any other."""
    if "\n---" not in body:
        return ""  # Notes run to the next rule.
    if "???" in body and re.search(_REMARK_SIGN, body):
        return _REMARK_NOTES
    is_marked = re.search(f"(?m)^{_REVEAL_MD_NOTES}", body)
    return _REVEAL_MD_NOTES if is_marked and re.search(_REVEAL_MD_SIGN, front_matter + body) else ""
