"""git, free of the settings of whoever runs the tests."""

import os
import subprocess

PLAIN = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    command = ["git", "-C", folder, *author, *arguments]
    return subprocess.check_output(command, env=os.environ | PLAIN, text=True).strip()


def commit_all(folder):
    git(folder, "init", "-qb", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Save")
    return git(folder, "rev-parse", "HEAD")
