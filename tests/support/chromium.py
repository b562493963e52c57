"""Chromium for the tests and benchmarks. Run this to install one if the machine has none."""

import os
import subprocess
import sys

from playwright.sync_api import Browser, Playwright, sync_playwright

from chalkdeck import browser
from tests.support.tools import apt_install

# The address of a Chromium that is already running, for a Python that cannot start one.
SHARED = "CHALKDECK_TEST_CHROMIUM"


def find(playwright: Playwright) -> str | None:
    return browser.find(playwright.chromium.executable_path)


def launch(playwright: Playwright) -> Browser:
    chromium = playwright.chromium
    if address := os.environ.get(SHARED):
        return chromium.connect_over_cdp(address)
    return chromium.launch(**browser.launch_options(chromium.executable_path))


def install() -> None:
    with sync_playwright() as playwright:
        if find(playwright):
            return
        apt_install("chromium")
        if not find(playwright):
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        if not find(playwright):
            sys.exit("No Chromium could be installed. Install one, or set CHROMIUM to its path.")


if __name__ == "__main__":
    install()
