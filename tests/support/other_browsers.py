"""Firefox and WebKit for the tests. Run this with one's name to install what it needs."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.selenium_manager import SeleniumManager

from tests.support.tools import apt_install, conda_create

SIZE = 1280, 720
_HOME = Path(sys.prefix, "firefox-for-tests")
_DOWNLOADED = _HOME / "downloaded.json"
_FIREFOX_PLACES = (
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "~/Applications/Firefox.app/Contents/MacOS/firefox",
    r"%ProgramFiles%\Mozilla Firefox\firefox.exe",
    r"%ProgramFiles(x86)%\Mozilla Firefox\firefox.exe",
    r"%LOCALAPPDATA%\Mozilla Firefox\firefox.exe",
    str(_HOME / "firefox/bin/FirefoxApp/firefox"),
)


def _first_program(*candidates):
    paths = (os.path.expandvars(os.path.expanduser(path)) for path in candidates if path)
    return next(filter(None, map(shutil.which, paths)), None)


def _downloaded(key):
    return _DOWNLOADED.exists() and json.loads(_DOWNLOADED.read_bytes())[key]


def _firefox():
    if chosen := os.environ.get("FIREFOX"):
        return shutil.which(chosen)
    # Ubuntu's is a snap, which cannot read the tests' scratch folders.
    usual = None if Path("/snap/bin/firefox").exists() else "firefox"
    return _first_program("firefox-esr", usual, *_FIREFOX_PLACES, _downloaded("browser_path"))


def _geckodriver():
    from_conda = [
        str(_HOME / "driver" / folder / "geckodriver") for folder in ("bin", "Library/bin")
    ]
    usual = None if Path("/snap/bin/geckodriver").exists() else "geckodriver"
    return _first_program(*from_conda, usual, _downloaded("driver_path"))


def _download_from_mozilla():
    """Selenium's own installer fetches the driver, and Firefox too if none is named."""
    arguments = ["--browser", "firefox", "--avoid-stats", "--cache-path", str(_HOME)]
    arguments += ["--browser-path", _firefox()] if _firefox() else ["--force-browser-download"]
    try:
        paths = SeleniumManager().binary_paths([*arguments, "--skip-driver-in-path"])
    except WebDriverException as error:
        print(error.msg, file=sys.stderr)
    else:
        _HOME.mkdir(exist_ok=True)
        _DOWNLOADED.write_text(json.dumps(paths), encoding="utf-8")


def _install_firefox():
    if not _firefox():
        apt_install("firefox-esr")
    if not _firefox() and sys.platform == "linux":
        conda_create(_HOME / "firefox", "firefox")
    if not _geckodriver():
        conda_create(_HOME / "driver", "geckodriver")
    if not (_firefox() and _geckodriver()):
        _download_from_mozilla()


def _minibrowser():
    return next(map(str, sorted(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))), None)


def lacks(name):
    """What to do about this browser, or None if all is there."""
    if name == "firefox" and not _firefox():
        return "Install Firefox, or set FIREFOX to its path."
    if name == "firefox" and not _geckodriver():
        return "Install geckodriver, or one of micromamba, mamba and conda to fetch it."
    if name == "webkit" and not _first_program("WebKitWebDriver"):
        return "WebKit is tested on Debian or Ubuntu: apt-get install webkit2gtk-driver xvfb"
    if name == "webkit" and not _first_program("Xvfb"):
        return "WebKit needs a screen of its own: apt-get install xvfb"
    return None


def install(name):
    if lacks(name) and name == "firefox":
        _install_firefox()
    elif lacks(name):
        apt_install("webkit2gtk-driver", "xvfb")
    sys.exit(lacks(name))


def _start_firefox(proxy_port, _):
    options = webdriver.FirefoxOptions()
    options.binary_location = _firefox()
    options.add_argument("-headless")
    preferences = {
        "network.proxy.type": 1,
        "network.proxy.no_proxies_on": "127.0.0.1",
        "network.proxy.allow_hijacking_localhost": True,
        # Nothing goes round the proxy when it fails, not even the look-up of a name.
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
    }
    for scheme in ("http", "ssl"):
        preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
        preferences[f"network.proxy.{scheme}_port"] = proxy_port
    for name, value in preferences.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(_geckodriver()))


def _start_webkit(proxy_port, stack):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
    options = webdriver.WebKitGTKOptions()
    options.binary_location = _minibrowser()
    options.add_argument("--automation")
    # Under automation, the options on its command line for a proxy are not read.
    proxy = f"127.0.0.1:{proxy_port}"
    options.proxy = webdriver.Proxy(
        {"httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
    )
    service = webdriver.WebKitGTKService(
        _first_program("WebKitWebDriver"), env=os.environ | display
    )
    return webdriver.WebKitGTK(options, service)


@contextmanager
def launched(name):
    """A browser with a window the size of a slide, which reaches only files and 127.0.0.1."""
    assert not lacks(name), f"{lacks(name)} Or run: python -m tests.support.other_browsers {name}"
    with ExitStack() as stack:
        # The proxy for all else is a port that we hold and never listen on.
        dead = stack.enter_context(socket.socket())
        dead.bind(("127.0.0.1", 0))
        start = _start_firefox if name == "firefox" else _start_webkit
        driver = stack.enter_context(start(dead.getsockname()[1], stack))
        driver.set_script_timeout(120)
        frame = driver.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        driver.set_window_size(SIZE[0] + frame[0], SIZE[1] + frame[1])
        yield driver


if __name__ == "__main__":
    install(sys.argv[1])
