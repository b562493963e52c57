"""Where the numbers on a slide come from, for the tip that shows under the pointer."""

from contextlib import closing
from typing import Any

from chalkdeck.build.builder import Builder
from chalkdeck.compute.cache import Cache
from chalkdeck.course.folder import script_path, survey
from chalkdeck.document.ledger import Ledger, Use
from chalkdeck.inputs import MISSING, Snapshot
from chalkdeck.outline import line_of


def numbers_on(builder: Builder, lesson: str, slide: str) -> list[dict[str, Any]]:
    """Waits for any build to end, as it holds the cache."""
    with closing(Cache(builder.root, builder.lasting.engine, lambda: None)) as cache:
        path = survey(Snapshot(builder.root)).lessons.get(lesson, "")
        ledger: Ledger | None = cache.get("lesson", path, "ledger")
        shown = dict.fromkeys(ledger.uses(slide) if ledger else ())
        uses = [use for use in shown if "typed(" not in use.source.tag]
        scripts = {script for use in uses for script, _ in use.source.names}
        read = {script: cache.get("script", script, "values") for script in scripts}

    def described(use: Use) -> dict[str, Any]:
        lines = [f"shown at {use.place}"]
        for script, name in use.source.names:
            line = line_of(builder.root / script_path(script), name)
            lines.append(f"{name} is computed at {script_path(script)}:{line}")
        files = {
            fact.subject: None
            for script, _ in use.source.names
            for fact, seen in (read[script].inputs.items() if read[script] else ())
            if fact.kind == "file"
            and seen != MISSING
            and not fact.subject.endswith((".py", ".mplstyle"))
        }
        if files:
            lines.append(f"the script reads {', '.join(list(files)[:5])}")
        return {"texts": use.texts, "expression": use.expression, "lines": lines}

    return list(map(described, uses))
