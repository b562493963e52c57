"""Whether a script has loaded native code that may read files where Python cannot see it."""

import sys
from importlib.machinery import EXTENSION_SUFFIXES

# Compiled packages that do their reading, if any, through Python.
_TRUSTED = {
    *("numpy", "scipy", "matplotlib", "PIL", "contourpy", "kiwisolver", "fontTools", "yaml"),
    *("pandas", "sklearn", "statsmodels", "numexpr", "bottleneck", "charset_normalizer"),
    *("markupsafe", "psutil", "regex", "gmpy2", "lz4", "zstandard", "brotli", "_brotli"),
    *("_cyutility", "_csparsetools", "_ni_label", "_moduleTNC", "_loss", "cython_runtime"),
}
# pandas loads pyarrow for its text columns; only these parts of it read files.
_ARROW_READERS = ("_parquet", "_csv", "_feather", "_dataset", "_orc", "_json")
_PRELOADED = set(sys.modules)


def doubt(direct_imports: set[str]) -> str | None:
    for name in sorted(sys.modules.keys() - _PRELOADED):
        package = name.partition(".")[0]
        if package in _TRUSTED or package in sys.stdlib_module_names or "__mypyc" in package:
            continue
        serves_pandas = package == "pyarrow" and package not in direct_imports
        if serves_pandas and name.removeprefix("pyarrow.") not in _ARROW_READERS:
            continue
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__") or ""
        if file.endswith(tuple(EXTENSION_SUFFIXES)):
            return f"uses {package}"
    return None
