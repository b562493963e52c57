"""What macOS and Windows do differently: terminals, and where programs are."""

import subprocess
import sys

import pytest

from chalkdeck import browser
from tests.support.course import COMMAND
from tests.support.systems import OWN_TERMINAL, WINDOWS

SCRIPT = """
    import os, subprocess, sys
    print("printed: größe")
    os.write(2, "native: größe\\n".encode())
    subprocess.run([sys.executable, "-c", "print('child: größe')"])
    x = 4242
"""
LINES = {"printed: größe", "native: größe", "child: größe"}
# Runs a command in this console, and then passes on the letters that the console shows.
READ_CONSOLE = """
import ctypes, msvcrt, os, subprocess, sys
from ctypes import wintypes
with open(os.open("CONOUT$", os.O_RDWR), "wb") as console:
    subprocess.run(sys.argv[1:], stdout=console, stderr=console, check=True)
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(console.fileno()))
    for row in range(12):
        line, count = ctypes.create_unicode_buffer(61), wintypes.DWORD()
        read = ctypes.windll.kernel32.ReadConsoleOutputCharacterW
        read(handle, line, 60, row << 16, ctypes.byref(count))
        sys.stdout.buffer.write(line.value.rstrip().encode() + b"\\n")
"""


def test_a_pipe_gets_every_letter_in_utf8(course):
    if not WINDOWS:
        course.environment["PYTHONIOENCODING"] = "cp1252"  # What Windows picks for a pipe.
    with course.script(SCRIPT).lesson("{{ s.x }}").start("build") as build:
        output = build.stdout.buffer.read()
    assert b"\r\r" not in output
    assert set(output.decode().splitlines()) >= LINES
    assert "4242 → 5151" in course.edit("figures/s.py", "4242", "5151").build()
    assert '"η"' in course.lesson("{{ s.η }}").fail()


def test_a_terminal_shows_the_letters_that_a_script_prints(course):
    # After a second a line of status is shown, which the script's lines must replace.
    course.script("\n    import time; time.sleep(1.5)" + SCRIPT).lesson("{{ s.x }}")
    watcher = READ_CONSOLE if WINDOWS else "import pty, sys; pty.spawn(sys.argv[1:])"
    shown = subprocess.check_output(
        [sys.executable, "-c", watcher, *COMMAND, "build"],
        cwd=course.root,
        env=course.environment,
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        **OWN_TERMINAL,
    )
    assert {line.strip() for line in shown.splitlines()} >= LINES


@pytest.mark.skipif(not WINDOWS, reason="only on Windows: elsewhere an open file can be replaced")
def test_a_deck_that_a_viewer_really_holds(course):
    course.lesson("old").build()
    with open(course.root / "slides/a/index.html"):
        assert "another program has it open" in course.lesson("fresh").fail()
    assert "<p>old</p>" in course.html()
    course.build()
    assert "<p>fresh</p>" in course.html()


@pytest.mark.parametrize(
    ("variable", "program"),
    [
        ("HOME", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        ("HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("LOCALAPPDATA", "Google/Chrome/Application/chrome.exe"),
        ("PROGRAMFILES", "Microsoft/Edge/Application/msedge.exe"),
        ("PROGRAMFILES(X86)", "Google/Chrome/Application/chrome.exe"),
    ],
)
def test_a_browser_is_looked_for_where_its_installer_puts_it(
    tmp_path, monkeypatch, variable, program
):
    monkeypatch.setenv(variable, str(tmp_path))
    assert tmp_path / program in browser.usual_places()


def test_a_browser_in_such_a_place_is_found(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setattr(browser, "usual_places", lambda: [tmp_path / "chrome", tmp_path / "edge"])
    assert browser.find("") is None
    (tmp_path / "edge").touch()
    assert browser.find("") == str(tmp_path / "edge")
