"""The columns and row labels of a Table, from whatever it was given.

pandas is used only if the script has imported it. Its objects keep their own types here, and
pandas does the aligning, so that a table holds what a DataFrame would.
"""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from chalkdeck.problems import Mistake
from chalkdeck.values import header_text


class Column(NamedTuple):
    header: Any
    cells: Any  # A list, or an array of numpy's or of pandas'.


class Grid(NamedTuple):
    data: list[Column]
    labels: list[Column]  # The levels of the index, if it is shown.
    index: Any = None  # pandas' index of the rows, if they came with one.
    has_labels: bool = False  # Whether a lesson's subscript is one of those labels.
    across: str = ""  # What the headers are values of, as in a cross-table.

    @property
    def shown(self) -> list[Column]:
        return self.labels + self.data


def grid_of(given: Any, show_index: bool | None) -> Grid:
    """It holds copies, so that a table shows its columns as they were when it was made."""
    if _is(given, "Series"):
        given = given.to_frame("" if given.name is None else given.name)
    elif isinstance(given, list | tuple) and given and all(isinstance(r, Mapping) for r in given):
        headers = dict.fromkeys(header for row in given for header in row)
        given = {header: [row.get(header) for row in given] for header in headers}
    if _is(given, "DataFrame"):
        grid = _from_frame(given, show_index)
    elif isinstance(given, Mapping):
        grid = _from_columns(given, show_index)
    else:
        raise Mistake('a Table is made from a dict of columns, as in Table({"x": [1, 2]})')
    if len({len(column.cells) for column in grid.shown}) != 1:
        lengths = {column.header: len(column.cells) for column in grid.shown}
        raise Mistake(f"a Table needs columns of one length, but these have {lengths}")
    return grid


def only_counts(index: Any) -> bool:
    """Whether this is the index that pandas gives to rows that have no labels."""
    return _is(index, "RangeIndex") and index.name is None and (index.start, index.step) == (0, 1)


def levels_of(index: Any) -> list[Column]:
    return [
        Column("" if name is None else name, cells_of(index.get_level_values(level)))
        for level, name in enumerate(index.names)
    ]


def cells_of(column: Any, copy: bool = True) -> Any:
    if _is(column, "MultiIndex"):
        return list(column)
    if _is(column, "Series") or _is(column, "Index"):
        # numpy would turn integers with gaps into floats, and spell times in its own way.
        fits_numpy = isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM"
        column = column.to_numpy() if fits_numpy else column.array
    elif hasattr(column, "to_numpy") and not hasattr(column, "isna"):
        column = column.to_numpy()  # Such as a column of polars'.
    if not isinstance(column, np.ndarray) and not hasattr(column, "isna"):
        return list(column)
    return column.copy() if copy else column


def in_row_order(mask: Any, grid: Grid) -> Any:
    """A Series of truth values picks rows by their labels."""
    if grid.index is None or not _is(mask, "Series") or mask.dtype.kind != "b":
        return mask
    if not mask.index.equals(grid.index):
        _require_unique("stress", mask.index)
        if not grid.index.isin(mask.index).all():
            raise Mistake("the mask in stress lacks some of the labels of the Table's rows")
        mask = mask.reindex(grid.index)
    return mask.fillna(False).tolist()


def _is(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def _from_frame(frame: Any, show_index: bool | None) -> Grid:
    data = [Column(header, cells_of(column)) for header, column in frame.items()]
    has_labels = not only_counts(frame.index)
    is_shown = has_labels if show_index is None else show_index
    across = header_text(tuple(name for name in frame.columns.names if name is not None))
    return Grid(data, levels_of(frame.index) if is_shown else [], frame.index, has_labels, across)


def _from_columns(columns: Mapping[Any, Any], show_index: bool | None) -> Grid:
    for header, cells in columns.items():
        if isinstance(cells, str) or not isinstance(cells, Iterable) or _is(cells, "DataFrame"):
            raise Mistake(f'the column "{header}" should be a list or an array')
    series = {header: cells for header, cells in columns.items() if _is(cells, "Series")}
    if not series:
        return Grid([Column(header, cells_of(cells)) for header, cells in columns.items()], [])
    index = next(iter(series.values())).index
    if not all(one.index.equals(index) for one in series.values()):
        index, columns = _aligned(columns, series)
    if show_index is None:
        # A column that is no Series is how authors name the rows themselves.
        names_rows = len(series) < len(columns) or any(
            _spells(one, index) for one in series.values()
        )
        show_index = not names_rows and not only_counts(index)
    data = [Column(header, cells_of(cells)) for header, cells in columns.items()]
    return Grid(data, levels_of(index) if show_index else [], index, has_labels=show_index)


def _aligned(columns: Mapping[Any, Any], series: dict[Any, Any]) -> tuple[Any, dict[Any, Any]]:
    """Rows matched by label, in the order of the first Series; and their index."""
    pandas = sys.modules["pandas"]
    for header, one in series.items():
        _require_unique(f'the column "{header}"', one.index)
    first, *others = (one.index for one in series.values())
    index = first
    for other in others:
        if not (is_known := other.isin(index)).all():
            index = index.append(other[~is_known])
    aligned = {}
    for header, cells in columns.items():
        if header in series:
            aligned[header] = _reindexed(cells, index)
            continue
        cells = cells_of(cells)
        if any(_spells(cells, one.index) for one in series.values()):
            aligned[header] = index
        elif len(index) == len(first) and pandas.DataFrame(series).index.equals(first):
            aligned[header] = cells  # The first Series and a DataFrame agree on the order.
        else:
            raise Mistake(
                f'the column "{header}" has no labels, and the Series beside it differ in their '
                "rows or their order; make it a Series too, or reindex them alike"
            )
    return index, aligned


def _reindexed(series: Any, index: Any) -> Any:
    if series.dtype.kind in "iub" and not index.isin(series.index).all():
        series = series.astype(object)  # A gap would turn counts into floats.
    return series.reindex(index)


def _spells(cells: Any, index: Any) -> bool:
    """Whether a column holds just these labels."""
    return len(cells) == len(index) and bool(sys.modules["pandas"].Index(list(cells)).equals(index))


def _require_unique(subject: str, index: Any) -> None:
    if not index.is_unique:
        raise Mistake(
            f'{subject} has the label "{index[index.duplicated()][0]}" twice, so its rows cannot '
            "be matched with the others; to pair them by position, use .to_numpy()"
        )
