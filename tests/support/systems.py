"""What differs between Linux, macOS and Windows. pytest lists each skipped test with its reason."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.chromium import SHARED

WINDOWS = sys.platform == "win32"
# On Windows, ctypes would catch a bad address in a call.
SEGFAULT = "import ctypes; ctypes.c_int.from_address(8).value"
KILLED = 9 if WINDOWS else -9  # The status after os.kill(pid, 9).
# Popen's options for a program that has a terminal to itself.
OWN_TERMINAL = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"process_group": 0}
_WINDOWS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"not on Windows: {reason}")


def only_on_linux(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"only on Linux: {reason}")


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


needs_symlinks = pytest.mark.skipif(
    WINDOWS and not _can_link(), reason="Wine, and Windows outside Developer Mode, make no symlinks"
)
needs_git = pytest.mark.skipif(WINDOWS and not shutil.which("git"), reason="Wine has no git")


def require_own_browser():
    if SHARED in os.environ:
        pytest.skip("not under Wine: its browser is Linux's, which cannot open Windows' paths")


def press_ctrl_c(process):
    """As a terminal does, to every process in it. This one was started with OWN_TERMINAL."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _WINDOWS_CTRL_C, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)
