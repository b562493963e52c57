"""Finding a font on this machine for the letters that the slides' font lacks."""

import os
import sys
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontPath, FontProperties, fontManager, get_font
from matplotlib.ft2font import FT2Font

from chalkdeck.inputs import Fact
from chalkdeck.script.tracking import recording

_FOLDERS = [
    *font_manager.X11FontDirectories,
    *font_manager.OSXFontDirectories,
    *font_manager.MSUserFontDirectories,
    os.path.join(os.environ.get("WINDIR", "/"), "Fonts"),
]
_PLAIN_DESIGNS = ("Sans", "Gothic", "Hei", "UI")


def letters_lacking(font: FontProperties, text: str) -> str:
    """Those of the text's characters that none of the font's families has, each once."""
    if text.isascii():
        return ""
    faces = [get_font(path) for path in fontManager._find_fonts_by_props(font)]
    return "".join(
        letter
        for letter in dict.fromkeys(text)
        if letter.isprintable() and not any(face.get_char_index(ord(letter)) for face in faces)
    )


def with_fallbacks(font: FontProperties, letters: str) -> FontProperties:
    """The font, followed by as few other families as will supply these letters."""
    font = font.copy()
    for letter in letters:
        if letters_lacking(font, letter) and (found := font_with(letter)):
            font.set_family([*font.get_family(), found.name])
    return font


@cache
def font_with(letter: str) -> FontEntry | None:
    with recording.current.paused() if recording.current else nullcontext():
        found = _first_with(letter, fontManager.ttflist)
        return found or _first_with(letter, _installed_since_matplotlib_looked())


def face_of(entry: FontEntry) -> FT2Font:
    return get_font(FontPath(entry.fname, entry.index))


def _first_with(letter: str, entries: Iterable[FontEntry]) -> FontEntry | None:
    for entry in sorted(entries, key=_preference):
        if "lastresort" not in entry.name.lower().replace(" ", ""):  # It has a box for everything.
            with suppress(OSError, RuntimeError):  # The font was removed, or is damaged.
                if face_of(entry).get_char_index(ord(letter)):
                    return entry
    return None


def _preference(entry: FontEntry) -> tuple[object, ...]:
    """DejaVu Sans comes with matplotlib, so it gives the same picture on every machine."""
    is_plain = any(word in entry.name for word in _PLAIN_DESIGNS) and "Mono" not in entry.name
    is_regular = entry.style == entry.stretch == "normal" and entry.weight == 400
    return not is_regular, entry.name != "DejaVu Sans", not is_plain, entry.index, entry.name


@cache
def _installed_since_matplotlib_looked() -> list[FontEntry]:
    """matplotlib lists the machine's fonts once, and keeps that list for good."""
    known, count = {entry.fname for entry in fontManager.ttflist}, len(fontManager.ttflist)
    for path in sorted(set(font_manager.findSystemFonts(_FOLDERS)) - known):
        with suppress(OSError, RuntimeError):  # As for a font of coloured bitmaps.
            fontManager.addfont(path)
    return fontManager.ttflist[count:]


def draw_again_when_fonts_change() -> None:
    if recorder := recording.current:
        with recorder.paused():
            below = [folder for top in _FOLDERS for folder, _, _ in os.walk(top)]
        for folder in (*_FOLDERS, *below):
            recorder.note(Fact("list", recorder.subject(folder)))


@cache
def warn(message: str) -> None:
    """Once, though a label is measured and drawn many times."""
    print(f"{sys.argv[0]}: warning: {message}", file=sys.stderr)
