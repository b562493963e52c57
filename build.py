"""`python build.py ARGS` is `chalkdeck build ARGS`."""

import sys

from chalkdeck.cli import run

if __name__ == "__main__":
    run(["build", *sys.argv[1:]])
