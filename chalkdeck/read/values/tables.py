"""A script's table as nodes."""

import math
import re
from collections.abc import Callable
from typing import Any

from chalkdeck.document.nodes import Element, Source, Table, Value
from chalkdeck.problems import Mistake
from chalkdeck.read.math import with_math
from chalkdeck.read.values.numbers import NumberFormats
from chalkdeck.read.values.value_text import Shown, show
from chalkdeck.values import Exact, TableData, nan_cause

MAX_CELLS = 5_000
_FORMAT = re.compile(r"(\w+)(?:\((\d+)\))?")


def table_of(table: TableData, formats: NumberFormats, source: Source | None) -> Table:
    """Headers and the caption may hold math. Cells stay text."""
    head = Element("tr", children=[Element("th", children=with_math(h)) for h in table.headers])
    body = Element("tbody")
    for index, cells in enumerate(zip(*_shown_cells(table, formats), strict=True)):
        row = Element("tr", children=[Element("td", children=[Value(*cell)]) for cell in cells])
        if index in table.stressed:
            row.add_class("stress")
        body.children.append(row)
    caption = [Element("caption", children=with_math(table.caption))] if table.caption else []
    return Table(
        "table", children=[*caption, Element("thead", children=[head]), body], source=source
    )


def cells_of(table: TableData, formats: NumberFormats) -> list[list[str]]:
    """A table's cells as text, column by column."""
    return [[cell.text for cell in column] for column in _shown_cells(table, formats)]


def _shown_cells(table: TableData, formats: NumberFormats) -> list[list[Shown]]:
    if sum(map(len, table.columns)) > MAX_CELLS:
        raise Mistake(f"this table is past the limit of {MAX_CELLS:,} cells; show fewer rows")
    texts = []
    for number, column in enumerate(table.columns):
        # A gap among the labels is a group of its own, as from value_counts(dropna=False).
        is_label = number < table.label_columns
        missing = "NaN" if is_label and table.missing is None else table.missing
        format = formatter(table.formats[number], formats)
        texts.append(_cells(table.headers[number], column, format, missing, formats))
    return texts


def formatter(format: int | str | None, formats: NumberFormats) -> Callable[[Any], str]:
    if format is None:
        return formats.short
    if not isinstance(format, str):
        return lambda value: formats.fixed(value, format)
    if not (named := _FORMAT.fullmatch(format)) or named[1] not in formats.filters:
        raise Mistake(f'a format is a number or a filter such as "sig(3)", not "{format}"')
    return lambda value: formats.filters[named[1]](value, *map(int, filter(None, [named[2]])))


def _cells(
    header: str,
    column: list[Any],
    format: Callable[[Any], str],
    missing: str | None,
    formats: NumberFormats,
) -> list[Shown]:
    cells = []
    for row, value in enumerate(column):
        if value is None or (isinstance(value, float) and math.isnan(value)):
            if missing is None:
                raise Mistake(
                    f'the column "{header}" has {"None" if value is None else "NaN"} in row {row}; '
                    f'if that is meant, give the Table missing="–"{nan_cause(value)}'
                )
            value = missing
        elif isinstance(value, int | float) and not isinstance(value, bool):
            stays_exact = isinstance(value, Exact) and format == formats.short
            value = value if stays_exact else format(value)
        cells.append(show(value, formats))
    return cells
