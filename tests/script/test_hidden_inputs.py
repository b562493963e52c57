"""Inputs that a script never opens: the date, files' times, packages, and what others read."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from chalkdeck.compute.cache import Cache
from chalkdeck.compute.results import _entry_name
from chalkdeck.inputs import ENGINE, Snapshot, installation
from chalkdeck.script.jobs import Drawing
from chalkdeck.script.tracking.recording import Recorder
from chalkdeck.script.tracking.system_files import SystemFiles
from tests.support.course import words


def one_script_each(course, sources):
    for number, source in enumerate(sources):
        course.script(source, f"s{number}")
    return course.lesson(" ".join(f"{{{{ s{number}.x }}}}" for number in range(len(sources))))


def shown(course):
    return words(course.slides()[0].select_one(".body")).split()


def scripts_run(output):
    return sorted(line.split(":")[0][12:-3] for line in output.splitlines() if line[:4] == "ran ")


def test_every_way_of_asking_the_date(course):
    asking = [
        "import pandas as pd\nx = pd.Timestamp('today').day",
        "import time\nx = int(time.strftime('%d'))",
        "from time import localtime as clock\nx = clock().tm_mday",
        "import datetime, time\nx = datetime.date.fromtimestamp(time.time()).day",
        "import numpy as np\nfrom chalkdeck import load\n"
        "x = np.datetime64(load('d.yml')['as_of']).item().day",
    ]
    fixed = "import datetime\nx = datetime.date(2020, 1, 2).strftime('%Y')"
    one_script_each(course, [*asking, fixed]).write("content/data/d.yml", "as_of: today\n")
    days = []
    for zone in ("AAA+12", "AAA-12"):  # A whole day apart.
        course.environment["TZ"] = zone
        output = course.build()
        days.append(shown(course))
    assert scripts_run(output) == [f"s{number}" for number in range(len(asking))]
    assert [one == other for one, other in zip(*days, strict=True)] == [False] * len(asking) + [
        True
    ]


def test_the_times_of_files(course):
    newest = [
        "import glob, os\nx = max(glob.glob('runs/*'), key=os.path.getmtime)[-1]",
        "from pathlib import Path\nruns = Path('runs').resolve()\n"
        "x = max(runs.iterdir(), key=lambda p: p.stat().st_mtime).name",
        "import os\nx = max(os.scandir('runs'), key=lambda e: e.stat().st_mtime_ns).name",
    ]
    one_script_each(course, [*newest, "x = open('runs/a').read()"])
    for age, name in enumerate("ab"):
        os.utime(course.write(f"runs/{name}", "same").root / "runs" / name, (age, age))
    course.build()
    assert shown(course) == ["b", "b", "b", "same"] and not scripts_run(course.build())
    os.utime(course.root / "runs/a", (9, 9))
    output = course.build()
    assert shown(course) == ["a", "a", "a", "same"] and scripts_run(output) == ["s0", "s1", "s2"]
    assert "the time of runs/a changed" in output


def test_attached_databases(course):
    def execute(statement):
        with closing(sqlite3.connect(course.root / "my data.db")) as database:
            database.executescript(statement)

    execute("CREATE TABLE t (n); INSERT INTO t VALUES (1)")
    openings = [
        "(':memory:')\nc.execute(\"ATTACH 'my data.db' AS d\")",
        "('file:my%20data.db?mode=ro', uri=True)",
        "(':memory:')\nc.execute('ATTACH ? AS d', ['my data.db'])",
    ]
    source = "import sqlite3\nc = sqlite3.connect{}\nx = c.execute('SELECT n FROM t').fetchone()[0]"
    one_script_each(course, [source.format(opening) for opening in openings]).build()
    assert scripts_run(course.build()) == ["s2"]
    execute("UPDATE t SET n = 2")
    course.build()
    assert shown(course) == ["2"] * 3


def test_a_library_loaded_with_ctypes(course):
    library = Path(np.random.mtrand.__file__)  # Any compiled library will do.
    source = "import ctypes\nx = bool(ctypes.CDLL('./mine.so'))"
    one_script_each(course, [source, f"{source}\nfrom chalkdeck import depends_on\ndepends_on()"])
    course.write("mine.so", library.read_bytes()).build()
    assert scripts_run(output := course.build()) == ["s0"] and "it uses mine.so" in output
    output = course.write("mine.so", library.read_bytes() + b"rebuilt").build()
    assert "ran figures/s1.py: mine.so changed" in output


def test_depends_on_speaks_only_for_the_code_that_calls_it(course):
    start = "import os\nfrom chalkdeck import depends_on\n"
    course.script(f"{start}depends_on()\ndef run(): return os.system('cd .')", "declares")
    course.script(f"{start}import quickjs\ndepends_on()", "native")
    course.script(
        f"{start}def one():\n    depends_on()\n    return os.system('cd .')\n"
        "def other(): return os.system('cd .')",
        "functions",
    )
    uncached = [
        "import os, declares\nx = os.system('cd .')",
        "import functions\nx = functions.one() + functions.other()",
        "import native, quickjs\nx = 0",
    ]
    cached = [
        "import declares\nx = declares.run()",
        "import functions\nx = functions.one()",
        "import native\nx = 0",
        f"{start}import functions, quickjs\nx = functions.other()\ndepends_on()",
    ]
    one_script_each(course, uncached + cached).build()
    assert scripts_run(course.build()) == ["s0", "s1", "s2"]


def test_a_package_installed_again_at_the_same_version(course, tmp_path):
    def install(rate):
        with ZipFile(wheel := tmp_path / "mine-1-py3-none-any.whl", "w") as archive:
            archive.writestr("mine/__init__.py", f"RATE = {rate}")
            about = {
                "METADATA": "Metadata-Version: 2.1\nName: mine\nVersion: 1\n",
                "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                "RECORD": "",
            }
            for name, text in about.items():
                archive.writestr(f"mine-1.dist-info/{name}", text)
        options = ["--quiet", "--no-index", "--upgrade", "--target", packages]
        subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)

    packages = tmp_path / "site-packages"
    course.environment["PYTHONPATH"] = os.pathsep.join([str(packages), str(ENGINE.parent)])
    one_script_each(course, ["from mine import RATE as x"])
    for rate in ("1", "20"):
        install(rate)
        course.build()
        assert shown(course) == [rate] and course.build().startswith("Nothing changed.")


def test_a_folder_that_is_written_to_is_not_listed_for_each_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorder = Recorder(Path.cwd(), "figures/s.py", lambda *read: None)
    recorder.saw("list", "out")
    for number in range(50):
        recorder.wrote(f"out/{number}")
    looked_up, look = [], Snapshot.look
    monkeypatch.setattr(Snapshot, "look", lambda s, fact: looked_up.append(fact) or look(s, fact))
    recorder.inputs()
    assert [fact.subject for fact in looked_up if fact.kind == "list"] == ["out"]


def test_a_course_named_otherwise_than_the_system_spells_it(course, tmp_path):
    """In the wrong letter case. Linux refuses that, so there an unresolved link stands in."""
    course.script("x = open('d').read()").write("d", "1").lesson("{{ s.x }}")
    if not (other := tmp_path / course.root.name.upper()).exists():
        other.symlink_to(course.root, target_is_directory=True)
    program = (
        "import pathlib, sys; from chalkdeck import cli, inputs\n"
        "pathlib.Path.resolve = pathlib.Path.absolute\n"
        "sys.exit(cli.main(['build', sys.argv[1]]))"
    )
    subprocess.run([sys.executable, "-c", program, other], check=True)
    assert shown(course) == ["1"]


@pytest.mark.parametrize(
    ("platform", "systems", "authors"),
    [
        ("linux", "/home/me/.local/share/fonts/a.ttf", "/usr/library/d.csv"),
        ("darwin", "/private/var/db/timezone/tz/zoneinfo/UTC", "/home/me/Library/CloudStorage/d"),
        ("darwin", "/System/Library/Fonts/Menlo.ttc", "/System/Volumes/Data/Users/me/d.csv"),
        ("win32", "c:/WINDOWS/fonts/arial.ttf", "C:/Users/me/d.csv"),
    ],
)
def test_each_systems_own_files(platform, systems, authors):
    files = SystemFiles(platform, {"HOME": "/home/me", "SYSTEMROOT": "C:\\Windows"})
    assert systems in files and authors not in files


def test_any_variant_of_a_figure_stays_cached_while_the_figure_exists(course):
    source = "from chalkdeck import figure\nx = {}\n@figure\ndef {}(fig): fig.text(0, 0, 'a')"
    unforeseen = _entry_name(Drawing("f", decimal="٫"))

    def cache():
        return closing(Cache(course.root.resolve(), installation(), lambda: None))

    course.script(source.format(1, "f")).lesson("{{ s.x }}").build()
    with cache() as entries:
        entries.put("script", "s", unforeseen, "picture")
    for name, expected in [("f", "picture"), ("f2", None)]:
        course.script(source.format(2, name)).build()
        with cache() as entries:
            assert entries.get("script", "s", unforeseen) == expected
