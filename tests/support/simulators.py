"""A script with simulators, and reading what one shows."""

from tests.support.driving import open_deck

HEAD = "import numpy as np\nfrom chalkdeck import Choice, Slider, Table, figure, simulator\n"
SCRIPT = (
    HEAD
    + r"""
@simulator(
    a=Slider(-1, 1, step=0.1, value=0.5, label=r"slope $\alpha$ <b>"),
    shape=Choice({"line": 1, "cube $x^3$": 3}),
    decimals={"share": "percent(0)"},
)
def sim(fig):
    (line,) = fig.subplots().plot([0, 2], [-8, 8])

    def update(a, shape):
        line.set_ydata([0, a * 2**shape])
        fig.canvas.draw_idle()
        counts = Table({"": ["<i>", "b"], "$n$": [round(10 * a), shape]}, stress=int(a > 0))
        return {"$1/a$": 1 / a if a else None, "share": a / 4, "power": shape, "counts": counts}

    return update
"""
)


def shown(page):
    return page.locator(".present").locator(".value, output, tbody td").all_text_contents()


def start(page, url):
    open_deck(page, url)
    page.wait_for_selector(".present .simulator.ready")
    return page.locator(".present [type=range]")
