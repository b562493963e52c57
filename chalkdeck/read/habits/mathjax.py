"""TeX that works in Jupyter and Quarto, which use MathJax, and that KaTeX spells otherwise."""

import re


def without_mathjax(tex: str) -> str:
    if "\\mbox" in tex:
        tex = re.sub(r"(?<!\\)\\mbox(?= *\{)", r"\\text", tex)
    if "{eqnarray" in tex:
        tex = re.sub(r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}", tex)
        tex = re.sub(r"\\end\{eqnarray\*?\}", r"\\end{array}", tex)
    return tex
