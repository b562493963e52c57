"""Installing the programs that the tests need. Where that cannot be done, the caller says so."""

import os
import shutil
import subprocess
from pathlib import Path


def apt_install(*packages: str) -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=600"]
        quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "-y", *packages], check=False, env=quietly)


def conda_create(folder: Path, *arguments: str) -> bool:
    """Makes an environment from conda-forge. False if there is no conda to do it."""
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda:
        create = ["create", "-qy", "-p", str(folder), "--override-channels", "-c", "conda-forge"]
        subprocess.run([conda, *create, *arguments], check=True)
    return conda is not None
