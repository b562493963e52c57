"""One slide with a slow scikit-learn fit, a statsmodels regression and a seaborn plot."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

from benchmarks.lecture import EDITED_SLIDE, TITLE, WORD, write_files

_DATA = """\
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf
from sklearn.ensemble import GradientBoostingRegressor

data = pd.read_csv("{file}")
X = data.drop(columns="y")
"""
_FIT = "model = GradientBoostingRegressor(n_estimators={trees}, random_state=0).fit(X, data.y)\n"
_REGRESSION = """\
sample = data.head(300).assign(predicted=model.predict(X.head(300)))
regression = smf.ols("y ~ x0 + x1", data).fit()
"""
_PLOT = f'sns.scatterplot(sample, x="predicted", y="y", ax=ax)\nax.set_title("{TITLE}")\n'
_HEADING = f"## A fitted model {{#{EDITED_SLIDE}}}\n\nWe look at {WORD} again.\n\n"
_DESCRIPTION = "Predictions against the truth"
_TRIAL_TREES = 40


def _table() -> str:
    generator = np.random.default_rng(0)
    x = generator.normal(size=(5000, 10))
    y = x[:, 0] + np.sin(2 * x[:, 1]) + generator.normal(scale=0.3, size=len(x))
    rows = (",".join(f"{number:.5f}" for number in row) for row in np.column_stack([x, y]))
    return "\n".join([",".join([*(f"x{n}" for n in range(10)), "y"]), *rows]) + "\n"


def trees_for(seconds: float, scratch: Path) -> int:
    """How many trees take that long to fit on this machine."""
    write_files(scratch, {"trial.csv": _table()})
    program = (
        f"{_DATA.format(file='trial.csv')}import time\nbegan = time.process_time()\n"
        f"{_FIT.format(trees=_TRIAL_TREES)}print(time.process_time() - began)"
    )
    trial = float(subprocess.check_output([sys.executable, "-c", program], cwd=scratch))
    return max(1, round(_TRIAL_TREES * seconds / trial))


def _cells(file: str, trees: int) -> str:
    cells = (
        "import matplotlib.pyplot as plt\n" + _DATA.format(file=file),
        _FIT.format(trees=trees),
        f'{_REGRESSION}print(f"The slope is {{regression.params.x0:.3f}}.")\n',
        f"#| fig-alt: {_DESCRIPTION}\nfig, ax = plt.subplots(figsize=(10, 3))\n{_PLOT}plt.show()\n",
    )
    return "\n".join(f"```{{python}}\n{code}```\n" for code in cells)


def write_as_script(root: Path, trees: int) -> None:
    script = (
        "from chalkdeck import figure\n"
        + _DATA.format(file="content/data/fit.csv")
        + _FIT.format(trees=trees)
        + f"{_REGRESSION}\n@figure\ndef plot(fig):\n    ax = fig.subplots()\n"
        + textwrap.indent(_PLOT, "    ")
    )
    lesson = (
        f"---\ntitle: Fitting\n---\n\n{_HEADING}"
        "The slope is {{ lecture0.regression.params.x0 | fixed(3) }}.\n\n"
        f"![{_DESCRIPTION}](figure:lecture0.plot)\n"
    )
    write_files(root, {"figures/lecture0.py": script, "content/lecture0.md": lesson})
    write_files(root, {"content/data/fit.csv": _table()})


def write_as_cells(root: Path, trees: int) -> None:
    settings = "---\ntitle: Fitting\nexecute:\n  echo: false\n---\n\n"
    lesson = settings + _HEADING + _cells("content/data/fit.csv", trees)
    write_files(root, {"content/lecture0.md": lesson, "content/data/fit.csv": _table()})


def write_quarto(root: Path, trees: int) -> None:
    """The slope is printed by a cell, as `--cache` refuses inline values."""
    settings = "---\ntitle: Fitting\nformat: revealjs\nfig-format: svg\n---\n\n"
    document = settings + _HEADING + _cells("fit.csv", trees)
    write_files(root, {"lecture0.qmd": document, "fit.csv": _table()})
