"""Reading what figures drew."""

from tests.support.course import words


def drawn(course, script, bodies):
    """Builds a figure from each body, in this order. Returns their words, and the script's runs."""
    figures = [f"@figure\ndef f{n}(fig):\n    {body}\n" for n, body in enumerate(bodies)]
    course.script(script + "".join(figures))
    course.lesson("\n\n".join(f"![](figure:s.f{n})" for n in range(len(bodies))))
    runs = course.build().count("RUNNING")
    return [words(svg) for svg in course.slides()[0].select("svg")], runs
