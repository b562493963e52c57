"""A Jupyter notebook's JSON, and whether the notebook is meant as a lesson."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from chalkdeck.problems import CELL_LINES, Place, error_at

MAX_BYTES, MAX_CELLS = 100_000_000, 10_000
_MAX_LINES = CELL_LINES * 9 // 10
# JupyterLab gives a cell an empty slide type as soon as its properties are looked at.
_SLIDE_TYPE = rb'"slide_type"\s*:\s*"(?:slide|subslide|fragment|notes|skip)"'
_SETTINGS = r"\s*---+[^\S\n]*\n(?:\s*#.*\n)*\s*[\"']?[\w-]+[\"']?[ \t]*:"
_START_OF_CELL = r'\{\s*"(?:attachments|cell_type|id|metadata|source|execution_count)"\s*:'


class StoredCell(NamedTuple):
    """A cell without its outputs, which are never used."""

    kind: str  # "markdown", "code" or "raw".
    source: str
    metadata: dict[str, Any]
    attachments: dict[str, Any]


class Notebook(NamedTuple):
    cells: list[StoredCell]
    language: str


def is_meant_as_lesson(data: bytes) -> bool:
    """Every build asks this, so it reads little. It also answers for a damaged file."""
    if re.search(_SLIDE_TYPE, data):
        return True
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in data[:4].decode("latin-1") and re.search(_SLIDE_TYPE.decode(), text):
        return True  # In UTF-16, as PowerShell's > writes.
    first = next(surviving_cells(text), None)
    return bool(first and holds_settings(first))


def holds_settings(cell: StoredCell) -> bool:
    return cell.kind != "code" and bool(re.match(_SETTINGS, cell.source))


def read_notebook(text: str, path: str) -> Notebook:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        is_conflict = "\n<<<<<<< " in text
        fault = "holds a merge conflict" if is_conflict else f"is not valid JSON ({error.msg})"
        message = f"this notebook {fault}, at line {error.lineno} of the file"
        raise error_at(Place(path), message) from None
    except (ValueError, RecursionError):
        notebook = None
    stored = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(stored, list):
        message = "this is not a notebook of format 4; open it in Jupyter, and save it"
        raise error_at(Place(path, 1), message)
    if len(stored) > MAX_CELLS:
        raise error_at(Place(path, 1), f"this notebook is past the limit of {MAX_CELLS:,} cells")
    cells = []
    for number, entry in enumerate(stored, 1):
        if not (cell := _as_cell(entry)):
            raise error_at(Place.of_cell(path, number), "this cell has no type, or no text")
        if cell.source.count("\n") >= _MAX_LINES:
            message = f"this cell is past the limit of {_MAX_LINES:,} lines"
            raise error_at(Place.of_cell(path, number), message)
        cells.append(cell)
    metadata = table_at(notebook, "metadata")
    language = table_at(metadata, "kernelspec").get("language")
    language = language or table_at(metadata, "language_info").get("name") or "python"
    return Notebook(cells, re.sub(r"^i?python\d?$", "python", str(language).lower()))


def surviving_cells(text: str) -> Iterator[StoredCell]:
    """Those that can be read, even if the rest of the JSON cannot."""
    listed = re.search(r'"cells"\s*:', text)
    position = listed.end() if listed else len(text)
    while start := re.compile(_START_OF_CELL).search(text, position):
        position = start.end()
        with suppress(ValueError, RecursionError):
            entry, position = json.JSONDecoder().raw_decode(text, start.start())
            if cell := _as_cell(entry):
                yield cell


def table_at(holder: dict[str, Any], key: str) -> dict[str, Any]:
    """Empty if there is none: extensions write all sorts of things into metadata."""
    found = holder.get(key)
    return found if isinstance(found, dict) else {}


def joined(lines: object) -> str | None:
    """A notebook stores text whole or as a list of lines."""
    parts: list[Any] = lines if isinstance(lines, list) else [lines]
    return "".join(parts) if all(isinstance(part, str) for part in parts) else None


def _as_cell(entry: object) -> StoredCell | None:
    if not isinstance(entry, dict) or entry.get("cell_type") not in ("markdown", "code", "raw"):
        return None
    if (source := joined(entry.get("source"))) is None:
        return None
    source = re.sub(r"\r\n?", "\n", source).encode(errors="replace").decode()
    return StoredCell(
        entry["cell_type"], source, table_at(entry, "metadata"), table_at(entry, "attachments")
    )
