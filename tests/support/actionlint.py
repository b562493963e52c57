"""Finds actionlint, or installs it beside the tests' Python."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.tools import conda_create

VERSION = "1.7.12"
_HOME = Path(sys.prefix, f"actionlint-{VERSION}")


def _find():
    return shutil.which("actionlint", path=_HOME / "bin") or shutil.which("actionlint")


def _install():
    if not conda_create(_HOME, f"actionlint={VERSION}") and shutil.which("go"):
        package = f"github.com/rhysd/actionlint/cmd/actionlint@v{VERSION}"
        into = os.environ | {"GOBIN": str(_HOME / "bin")}
        subprocess.run(["go", "install", package], check=True, env=into)


def findings(workflow):
    if not _find():
        _install()
    assert _find(), "Install actionlint, or one of micromamba, mamba, conda and go to fetch it."
    done = subprocess.run([_find(), "-"], input=workflow, capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout
