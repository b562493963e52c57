"""A saved step depends on what native code and joblib's workers read during it."""

from tests.script.library_data import save, shown
from tests.script.steps.slow import all_slow, reused

SCRIPT = """
    import h5py, polars as pl
    from pathlib import Path
    from joblib import Parallel, delayed
    def rows(frame):
        return frame.height
    eager = pl.read_csv("eager.csv").item()
    query = pl.scan_csv("lazy*.csv").sum()
    lazy = query.collect().item()
    file = h5py.File("d.h5")
    stored = int(file["x"][0])
    parallel = Parallel(2)([delayed(Path.read_text)(Path("d.txt"))])[0]
    x = [eager, lazy, stored, parallel]
"""


def test_steps_follow_their_data(course):
    files = [course.root / name for name in ("eager.csv", "lazy1.csv", "d.h5", "d.txt")]
    for file in files:
        save(file, 1)
    all_slow(course).script(SCRIPT).lesson("Numbers: {{ s.x | join(' ') }}").build()
    output = course.edit("figures/s.py", "return frame.height", "return 0").build()
    names = {statement.split()[0] for statement in reused(course, output)}
    assert names >= {"eager", "query", "lazy", "parallel"} and "cannot be seen" not in output
    for file in files:
        save(file, 2)
    course.build()
    assert shown(course) == ["2"] * 4
    save(course.root / "lazy2.csv", 5)
    course.build()
    assert shown(course) == ["2", "7", "2", "2"]
