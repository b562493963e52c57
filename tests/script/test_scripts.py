"""Habits of ordinary scripts."""

import psutil
import pytest

from tests.support.course import eventually, has_ended, words


@pytest.mark.parametrize(
    "code",
    [
        "import multiprocessing as m\nx = m.Pool(2).map(square, range(3))",
        "import multiprocessing as m\nx = m.get_context('spawn').Pool(2).map(square, range(3))",
        "import joblib as j\nx = j.Parallel(2)(j.delayed(square)(n) for n in range(3))",
    ],
)
def test_a_script_may_start_processes(either_course, code):
    course = either_course.script(f"def square(n): return n * n\n{code}").lesson("{{ s.x }}")
    is_unseen = "joblib" not in code  # What its processes read is recorded.
    assert ("it starts another process" in course.build()) == is_unseen
    assert "<p>0, 1, 4</p>" in course.html()


def test_files_left_open_and_values_that_cannot_be_read(course):
    course.script("""
        import numpy as np
        out = open("out.txt", "w")
        out.write("hello")
        np.savez("d.npz", a=[1])
        with np.load("d.npz") as closed:
            x = closed["a"][0]
    """)
    assert words(course.body("{{ s.x }}")) == "1"
    assert (course.root / "out.txt").read_text() == "hello"
    assert "s.closed could not be read" in course.lesson("{{ s.closed.a }}").fail()


def test_workers_end_even_if_the_build_is_killed(course):
    course.script("print('started', flush=True)\nwhile True: pass").lesson("{{ s.x }}")
    with course.start("build") as build:
        assert "started\n" in build.stdout  # It reads up to that line.
        family = psutil.Process(build.pid).children(recursive=True)
        build.kill()
    assert family
    eventually(lambda: all(map(has_ended, family)))
