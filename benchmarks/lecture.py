"""One generated lecture, written for chalkdeck, for Quarto, and as a bare script.

For each 40 slides: 10 figures, 12 computed tables, 30 inline numbers, 60 formulas, and notes.
"""

import random
import textwrap
from pathlib import Path

# Edits replace these marks. Both are on the first slide with a figure.
WORD, TITLE = "word0000", "title0000"
EDITED_SLIDE = "part-0"
_BLOCK = 40

_MODEL = """\
import numpy as np

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def fit(X, y, steps=300):
    w, losses = np.zeros(X.shape[1]), []
    for _ in range(steps):
        p = sigmoid(X @ w)
        losses.append(-np.mean(np.log(np.where(y, p, 1 - p))))
        w -= 0.5 * X.T @ (p - y) / len(y)
    return w, np.array(losses)
"""
_SETUP = """\
import numpy as np
import model

rows = np.loadtxt("{data}", delimiter=",", skiprows=1)
X, y = np.column_stack([rows[:, :2], np.ones(len(rows))]), rows[:, 2]
w, losses = model.fit(X, y)
p = model.sigmoid(X @ w)
numbers = [float(np.mean(p > k / 1000)) for k in range({numbers})]

def columns(k):
    return {{"step": np.arange(5) * (k % 50 + 1), "loss": losses[np.arange(5) * (k % 50 + 1)]}}
"""
_PLOTS = (
    'ax.scatter(X[:, 0], X[:, 1], c=y, s=14)\nax.set(xlabel="$x_1$", ylabel="$x_2$")',
    'ax.plot(losses[{k}:], label="loss")\nax.set(xlabel="step", ylabel="loss")\nax.legend()',
    'ax.hist(p, bins=20 + {k} % 7)\nax.set(xlabel="probability", ylabel="count")',
    "a, b = np.meshgrid(np.linspace(-4, 4, 60), np.linspace(-4, 4, 60))\n"
    "ax.contourf(a, b, model.sigmoid(w[0] * a + w[1] * b + w[2]), levels=8)\n"
    'ax.scatter(X[:, 0], X[:, 1], c="k", s=6)',
    "z = np.linspace(-6, 6, 200)\nfor scale in (0.5, 1, 2):\n"
    '    ax.plot(z, model.sigmoid(scale * z), label=f"w = {{scale}}")\nax.legend()',
)


def _plot(k: int) -> str:
    title = TITLE if k == 0 else f"Figure {k}"
    return f'ax = fig.subplots()\n{_PLOTS[k % 5].format(k=k)}\nax.set_title("{title}")\n'


def _setup(name: str, folder: str, slides: int) -> str:
    return _SETUP.format(data=f"{folder}{name}.csv", numbers=30 * slides // _BLOCK)


def _data(name: str) -> str:
    generator = random.Random(name)
    rows = (
        f"{generator.gauss(2 * (n % 2) - 1, 1):.5f},{generator.gauss(n % 2, 1):.5f},{n % 2}\n"
        for n in range(200)
    )
    return "x1,x2,label\n" + "".join(rows)


def _text(name: str, slides: int, *, quarto: bool) -> str:
    parts = []
    for n in range(slides - 1):  # The title slide is the last of them.
        block, at = divmod(n, _BLOCK)
        body = [
            f"## Part {n} {{#part-{n}}}",
            f"We look at {WORD if n == 0 else 'the model'} again.",
        ]
        if at < 30:
            k = 30 * block + at
            value = f'`{{python}} f"{{numbers[{k}]:.3f}}"`'
            if not quarto:
                value = f"{{{{ {name}.numbers[{k}] | fixed(3) }}}}"
            body.append(f"- A share of {value} passes\n- The score is $z_{{{n}}} = w^T x + b$")
        if 9 <= at < 39:
            body.append(rf"$$L_{{{n}}} = -\frac{{1}}{{n}} \sum_{{i=1}}^{{n}} y_i \log \hat p_i$$")
        if at < 10:
            k = 10 * block + at
            cell = f"```{{python}}\nfig = plt.figure()\n{_plot(k)}plt.show()\n```"
            body.append(cell if quarto else f"![Figure {k}](figure:{name}.plot_{k})")
        elif at < 22:
            k = 12 * block + at - 10
            cell = f"```{{python}}\ntable(columns({k}))\n```"
            body.append(cell if quarto else f"{{{{ {name}.tables[{k}] }}}}")
        if at % 2 == 0:
            body.append("::: notes\nAsk the room first, then show the result.\n:::")
        parts.append("\n\n".join(body))
    return "\n\n".join(parts) + "\n"


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def write_chalkdeck(root: Path, lectures: int = 1, slides: int = _BLOCK) -> None:
    write_files(root, {"figures/model.py": _MODEL})
    for name in (f"lecture{n}" for n in range(lectures)):
        script = (
            "from chalkdeck import Table, figure\n"
            + _setup(name, "content/data/", slides)
            + f"\ntables = [Table(columns(k), [0, 3]) for k in range({12 * slides // _BLOCK})]\n"
        )
        for k in range(10 * slides // _BLOCK):
            script += f"\n@figure\ndef plot_{k}(fig):\n{textwrap.indent(_plot(k), '    ')}"
        lesson = f"---\ntitle: {name}\n---\n\n{_text(name, slides, quarto=False)}"
        write_files(root, {f"content/{name}.md": lesson, f"figures/{name}.py": script})
        write_files(root, {f"content/data/{name}.csv": _data(name)})


def write_quarto(root: Path, lectures: int = 1) -> None:
    """Its tables are plain Markdown, which spares Quarto the import of pandas."""
    write_files(root, {"model.py": _MODEL})
    for name in (f"lecture{n}" for n in range(lectures)):
        document = f"""\
---
title: {name}
format: revealjs
fig-format: svg
---

```{{python}}
import matplotlib.pyplot as plt
from IPython.display import Markdown
{_setup(name, "", _BLOCK)}
def table(c):
    lines = [f"| {{step}} | {{loss:.3f}} |" for step, loss in zip(c["step"], c["loss"])]
    return Markdown("\\n".join(["| step | loss |", "|--:|--:|", *lines]))
```

{_text(name, _BLOCK, quarto=True)}"""
        write_files(root, {f"{name}.qmd": document, f"{name}.csv": _data(name)})


def write_bare_script(root: Path) -> None:
    script = "from matplotlib.figure import Figure\n" + _setup("lecture0", "", _BLOCK)
    for k in range(10):
        script += f'\nfig = Figure(figsize=(10, 3.7))\n{_plot(k)}fig.savefig("{k}.svg")\n'
    write_files(root, {"model.py": _MODEL, "bare.py": script, "lecture0.csv": _data("lecture0")})


def write_figures_alone(root: Path) -> None:
    write_chalkdeck(root)
    slides = (f"## Figure {k}\n\n![Figure {k}](figure:lecture0.plot_{k})\n" for k in range(10))
    write_files(root, {"content/lecture0.md": "".join(slides)})


def write_simulator(root: Path) -> None:
    """A curve of 400 points, a rule and a marker all move, and there are two read-outs."""
    script = """\
import numpy as np
from chalkdeck import Slider, simulator
from model import sigmoid

x = np.linspace(-5, 5, 400)

@simulator(a=Slider(-4, 4, step=0.2, value=0), b=Slider(-4, 4, step=0.2, value=1))
def curve(fig):
    ax = fig.subplots()
    (line,), (dot,), rule = ax.plot(x, sigmoid(x)), ax.plot(0, 0.5, "o"), ax.axvline(0)
    ax.set(xlabel="$x$", ylabel="probability", xlim=(-5, 5))

    def update(a, b):
        line.set_ydata(sigmoid(a + b * x))
        middle = -a / b if b else np.nan
        dot.set_xdata([middle])
        rule.set_xdata([middle, middle])
        return {"midpoint": middle if b else None, "at zero": sigmoid(a)}

    return update
"""
    lesson = "## A sigmoid\n\n![A sigmoid](figure:live.curve)\n"
    write_files(
        root, {"figures/model.py": _MODEL, "figures/live.py": script, "content/lecture0.md": lesson}
    )
