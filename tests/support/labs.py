"""Writing a lab, and looking into its notebook."""

import base64
import re
import subprocess
import sys
import zlib

from tests.support import notebooks
from tests.support.course import cell


def lab_of(*cells):
    return "---\nkind: lab\n---\n" + "".join(map(cell, cells))


def packed_data(course):
    setup = notebooks.sources(notebooks.read(course.root / "slides/a/a.ipynb"), "code")[0]
    return zlib.decompress(base64.b64decode(re.search(r'b64decode\("(.*?)"', setup)[1]))


def printed_in_an_empty_folder(course, folder, more=""):
    """With every installed library, which `notebooks.execute` does not allow."""
    cells = notebooks.sources(notebooks.read(course.root / "slides/a/a.ipynb"), "code")
    folder.mkdir()
    command = [sys.executable, "-c", "\n".join([*cells, more])]
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()
