"""In the preview, a script whose reads cannot be seen runs after any save but that of a lesson."""

import time

from tests.support.serving import serving

SCRIPT = """
    import subprocess, sys
    print("RUN")
    open("own.txt", "w").close()
    x = subprocess.check_output([sys.executable, "d.py"]).decode()
"""


def test_a_prose_edit_runs_no_script_and_never_revives_an_old_result(course):
    course.write("d.py", "print('first')").script(SCRIPT).lesson("one {{ s.x }}")
    with serving(course) as preview:

        def save(text, shown):
            time.sleep(0.5)  # An author's pause, after which a save is no echo of the build.
            course.write("content/tmp4913", text)  # As some editors save.
            (course.root / "content/tmp4913").replace(course.root / "content/a.md")
            preview.wait_for("/a/", shown)
            time.sleep(0.5)

        preview.wait_for("/a/", "first")
        save("uno {{ s.x }}", "uno")
        save("dos {{ s.x }} {{ s.x | upper }}", "FIRST")
        assert preview.output().count("RUN") == 1

        course.write("d.py", "print('second')")
        preview.wait_for("/a/", "SECOND")
        save("no script", "no script")
        course.write("d.py", "print('third')")
        save("{{ s.x }}", "third")
        assert preview.output().count("RUN") == 3
    assert "RUN" in course.build()
