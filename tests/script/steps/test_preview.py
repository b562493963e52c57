"""The preview keeps libraries loaded, and loses no slow step to an edit."""

import re

from bs4 import BeautifulSoup

from tests.support.course import eventually, words
from tests.support.serving import serving

SCRIPT = """\
import sys
ahead = "bs4" in sys.modules
import bs4
edition = 1
"""
PAGE = "/a/index.html"


def test_a_spare_has_the_libraries_of_its_script_and_no_others(either_course):
    course = either_course.script(SCRIPT).lesson("## A\n\n{{ s.edition }} {{ s.ahead | int }}!")
    course.build()

    def after_writing(script, edition):
        course.script(script.replace("= 1", f"= {edition}"))
        return eventually(lambda: re.search(rf"{edition} (\d)!", words(page())))[1]

    with serving(course) as preview:

        def page():
            return BeautifulSoup(preview.get(PAGE)[1], "html.parser")

        assert after_writing(SCRIPT, 2) == "1"
        assert after_writing(f"import os\nos.environ['MODE'] = 'a'\n{SCRIPT}", 3) == "0"
        assert after_writing(SCRIPT, 4) == "0"
        assert after_writing(SCRIPT.replace("import bs4", ""), 5) == "0"
        assert after_writing(SCRIPT, 6) == "0"
        course.script("", "bs4")  # It now stands for the library.
        assert after_writing(SCRIPT, 7) == "0"


def test_an_edit_during_a_fit_does_not_start_it_again(course, tmp_path):
    go = tmp_path / "go"
    script = f"""
        import os, time
        from chalkdeck.script.tracking import recording
        def fit():
            os.write(2, b"fitting\\n")
            time.sleep(0.3)
            with recording.current.paused():  # The signal to go on is no input.
                while not os.path.isdir({str(go)!r}):
                    time.sleep(0.02)
            return 7
        model = fit()
        shown = f"model {{model}}, edition 1"
    """
    with serving(course.script(script).lesson("## A\n\n{{ s.shown }}")) as preview:
        eventually(lambda: "fitting" in preview.output())
        course.edit("figures/s.py", "edition 1", "edition 2")
        eventually(lambda: "cancelled" in preview.output())
        go.mkdir()
        preview.wait_for(PAGE, "model 7, edition 2")
        assert preview.output().count("fitting") == 1
