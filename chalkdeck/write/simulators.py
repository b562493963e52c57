"""A simulator on a page: its controls and read-outs, and the file that holds every position."""

import base64
import json
import pickle
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from chalkdeck.problems import Mistake, did_you_mean
from chalkdeck.read.values import tables
from chalkdeck.read.values.numbers import NumberFormats
from chalkdeck.read.values.value_text import show
from chalkdeck.script.jobs import Control, Simulation
from chalkdeck.values import TableData

_NO_VALUE = "–"


class Readout(NamedTuple):
    label: str
    cells: list[str]  # At the starting position. One, unless it is a table.
    headers: list[str]  # Empty unless it is a table.
    caption: str = ""


class Panel(NamedTuple):
    """A simulator's controls and read-outs, with every number as text."""

    controls: list[Control]
    readouts: list[Readout]
    packed: str  # For each position, the cells of every read-out, and the stressed rows.


def panel_of(simulation: Simulation, formats: NumberFormats) -> Panel:
    positions: list[dict[str, Any]] = pickle.loads(simulation.readouts)
    labels = list(dict.fromkeys(label for shown in positions for label in shown))
    decimals = simulation.decimals
    if not isinstance(decimals, dict):
        decimals = dict.fromkeys(labels, decimals)
    for label in decimals.keys() - set(labels):
        hint = did_you_mean(label, labels, list_all=True)
        raise Mistake(f'decimals names "{label}", which is no read-out of this simulator{hint}')
    start = 0
    for control in simulation.controls:
        start = start * len(control.values) + control.start
    readouts, stressed = [], []
    cells: list[tuple[str, ...]] = []
    for label in labels:
        values: list[Any] = [shown.get(label) for shown in positions]
        if any(isinstance(value, TableData) for value in values):
            texts = _table_cells(label, values, formats)
            first = values[start]
            readouts.append(Readout(label, texts[start], first.headers, first.caption or ""))
            stressed.append([table.stressed for table in values])
        else:
            write = _writer(values, decimals.get(label), formats)
            texts = [[write(value)] for value in values]
            readouts.append(Readout(label, texts[start], []))
        cells += zip(*texts, strict=True)
    controls = [_in_words(control, formats) for control in simulation.controls]
    data = {"controls": [c.values for c in controls], "cells": cells, "stressed": stressed}
    packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode())
    return Panel(controls, readouts, base64.b64encode(packed).decode())


def _in_words(control: Control, formats: NumberFormats) -> Control:
    write = tables.formatter(control.decimals, formats)
    texts = [str(write(v) if control.is_slider else show(v, formats).text) for v in control.values]
    return control._replace(values=texts)


def _writer(values: list[Any], format: Any, formats: NumberFormats) -> Callable[[Any], str]:
    """By default a read-out keeps one number of decimals, so that it is steady under a drag."""

    def usual(value: float) -> str:
        return formats.sig(value, 2) if 0 < abs(value) < 0.0005 else formats.fixed(value, 3)

    is_whole = not any(isinstance(value, float) for value in values)
    number = usual if format is None and not is_whole else tables.formatter(format, formats)

    @lru_cache(maxsize=None, typed=True)
    def write(value: Any) -> str:
        if value is None:
            return _NO_VALUE
        return str(value if isinstance(value, str | bool) else number(value))

    return write


def _table_cells(label: str, given: list[Any], formats: NumberFormats) -> list[list[str]]:
    shapes = {(*t.headers, t.caption, len(t)) if isinstance(t, TableData) else None for t in given}
    if len(shapes) > 1:
        raise Mistake(
            f'the read-out "{label}" must be a Table with the same headers, caption and number '
            "of rows at every position"
        )
    return [
        [cell for row in zip(*tables.cells_of(table, formats), strict=True) for cell in row]
        for table in given
    ]
