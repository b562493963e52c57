"""Without fork, the usual libraries cost no run for each figure, and no figure changes another."""

from tests.script.drawn import drawn

SCRIPT = """
import altair as alt, h5py, networkx as nx, plotly.graph_objects as go
import polars as pl, statsmodels.api as sm, sympy
from chalkdeck import figure
print("RUNNING")
with h5py.File("d.h5", "w") as written:
    written["x"] = [1, 2, 4]
with open("d.h5", "rb") as closed:
    stored = h5py.File("d.h5")["x"]
frame = pl.DataFrame({"x": stored[:]})
fit = sm.OLS(stored[:], [1, 1, 1]).fit()
graph, t = nx.path_graph(3), sympy.Symbol("t")
bars, chart = go.Figure(go.Bar(y=[1])), alt.Chart("d.csv").mark_bar()
"""


def test_figures_that_only_look_share_one_run(course):
    course.environment["CHALKDECK_WORKERS"] = "spawn"
    bodies = [
        "fig.text(0, 0, frame.lazy().sum().collect().item() + stored[0])",
        "fig.text(0, 0, f'{fit.resid[0]:.1f}'); fit.resid[0] = 9",  # In a cache, which is emptied.
        "fig.text(0, 0, f'{fit.resid[0]:.1f}')",
        "nx.draw(graph); fig.text(0, 0, len(graph.edges))",
        "fig.text(0, 0, sympy.lambdify(t, sympy.integrate(2 * t))(3))",
        "fig.text(0, 0, bars.data[0].y[0]); bars.to_json(); chart.to_dict()",
        "fig.text(0, 0, chart.mark)",
    ]
    assert drawn(course, SCRIPT, bodies) == (["8", "-1.3", "-1.3", "2", "9", "1", "bar"], 1)


def test_a_change_to_their_objects_or_settings_is_noticed(course):
    course.environment["CHALKDECK_WORKERS"] = "spawn"
    script = (
        "import networkx as nx, polars as pl\nfrom chalkdeck import figure\n"
        "graph = nx.path_graph(3)\n"
    )
    show = "fig.text(0, 0, f\"{len(graph)} {pl.Config.state()['set_float_precision']}\")"
    bodies = [f"{show}; graph.add_node(7)", f"{show}; pl.Config.set_float_precision(1)", show]
    assert drawn(course, script, bodies)[0] == ["3 None"] * 3
