"""Whether a script has loaded native code that may read files where Python cannot see it."""

import sys
from importlib.machinery import EXTENSION_SUFFIXES

# Compiled packages that do their reading, if any, through Python.
_TRUSTED = {
    *("numpy", "scipy", "matplotlib", "PIL", "contourpy", "kiwisolver", "fontTools", "yaml"),
    *("pandas", "sklearn", "statsmodels", "numexpr", "bottleneck", "charset_normalizer"),
    *("markupsafe", "psutil", "regex", "gmpy2", "lz4", "zstandard", "brotli", "_brotli"),
}
# The parts that do read files by themselves. pandas loads the rest of pyarrow for text columns.
_READERS = {
    *(f"pyarrow._{format}" for format in ("parquet", "csv", "feather", "dataset", "orc", "json")),
    "scipy.io._fast_matrix_market._fmm_core",
}
_PRELOADED = set(sys.modules)


def doubted_package(imported_by_the_course: set[str]) -> str | None:
    """The first loaded package whose native code may read files."""
    trusted = _TRUSTED | ({"pyarrow"} - imported_by_the_course) | sys.stdlib_module_names
    for key in sorted(sys.modules.keys() - _PRELOADED):
        attributes = getattr(sys.modules[key], "__dict__", {})
        if not str(attributes.get("__file__")).endswith(tuple(EXTENSION_SUFFIXES)):
            continue
        # Cython also lists a module under its last name alone. The spec has the full one.
        name: str = getattr(attributes.get("__spec__"), "name", key)
        package = name.partition(".")[0]
        if name in _READERS or (package not in trusted and "__mypyc" not in package):
            return package
    return None
