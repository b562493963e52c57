"""The comments with which nbgrader and Otter enclose a solution in code."""

import re

# In any language's comments. One that is never closed runs to the end.
_ENCLOSED = (
    r"(?ims)^([ \t]*+)[^\w\n\"']++BEGIN[ _](SOLUTION|HIDDEN[ _]TESTS)\b"
    r".*?(?:^[^\w\n]*+END[ _]\2\b[^\n]*|\Z)"
)


def without_solutions(source: str) -> str:
    """With a stub in the place of each solution, and nothing in the place of hidden tests."""
    if "begin" not in source.lower():
        return source

    def stub(found: re.Match[str]) -> str:
        return f"{found[1]}...  # Your code here" if found[2].upper() == "SOLUTION" else ""

    return re.sub(_ENCLOSED, stub, source)
