"""Highlighted code, with steps through its lines."""

import re
from html import escape

from chalkdeck.compute.memo import Memo
from chalkdeck.document.nodes import Code
from chalkdeck.problems import Mistake


def code_html(code: Code, memo: Memo) -> str:
    lines = memo(
        ("code", code.source, code.language),
        lambda: highlight(code.source, code.language.strip("{}")),
    )
    steps = (
        [_line_numbers(step, len(lines)) for step in code.steps.split("|")] if code.steps else []
    )
    body = "\n".join(
        f'<span class="line{" dim" * bool(steps and steps[0] and n not in steps[0])}">{line}</span>'
        for n, line in enumerate(lines, 1)
    )
    if not steps:
        return f'<pre class="code"><code>{body}</code></pre>'
    first, *later = (",".join(map(str, step)) for step in steps)
    fragments = "".join(f'<span class="fragment step" data-lines="{s}"></span>' for s in later)
    return f'<pre class="code" data-lines="{first}"><code>{body}</code>{fragments}</pre>'


def highlight(source: str, language: str) -> list[str]:
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language or "text", stripnl=False)
    except ClassNotFound:  # As on GitHub, an unknown language is plain text.
        return escape(source).split("\n")
    html: str = pygments.highlight(source + "\n", lexer, HtmlFormatter(nowrap=True))
    return html.removesuffix("\n").split("\n")


def _line_numbers(step: str, count: int) -> list[int]:
    """Empty for a step that shows all the lines."""
    numbers: list[int] = []
    if step.strip() in ("", "all", "true", "false"):
        return numbers
    for part in step.split(","):
        if not (span := re.fullmatch(r"\s*([0-9]{1,6})\s*(?:[-–]\s*([0-9]{1,6})\s*)?", part)):
            raise Mistake(f'"{part}" is not a line or a range; write steps as in lines="1-3|5,7"')
        first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= count:
            raise Mistake(f'lines="{part.strip()}", but this code has lines 1 to {count}')
        numbers += range(first, last + 1)
    return numbers
