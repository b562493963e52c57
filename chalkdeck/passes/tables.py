"""Aligning the decimals in every table, and stressing the rows that ask for it."""

import re

from chalkdeck.document.context import Context
from chalkdeck.document.nodes import (
    Cell,
    Element,
    Result,
    Slide,
    Table,
    Text,
    find,
    is_code,
    plain,
    walk,
)

_STRESS = r"\s*\{\.stress\}"
_THOUSANDS = {".": r"[,’\s]", ",": r"[.’\s]"}  # By decimal mark, what may separate them.
# The second group is all from the decimal mark on, by which the column is aligned.
_NUMBER = {
    mark: r"([-+−<>≈~$€£]?\s?(?:\d{1,3}(?:,\d{3})+(?=\.)|[1-9]\d{0,2}(?:" + separator + r"\d{3})+"
    r"|\d+|∞))((?:[.,]\d+)?(?: ?%| × 10\S+)?)"
    for mark, separator in _THOUSANDS.items()
}
_NO_NUMBER = ("", "-", "–", "—", "?", "na", "n/a")


def align_tables(slide: Slide, context: Context) -> None:
    for table in walk(slide, lambda part: isinstance(part, Cell | Result)):
        # One with attributes of its own is laid out by its author.
        if isinstance(table, Table) and not table.attributes and len(find(table, Table)) == 1:
            rows = [row for row in find(table, Element) if row.tag == "tr"]
            for row in rows:
                _stress(row)
            cells = [[c for c in row.children if isinstance(c, Element)] for row in rows]
            if len(set(map(len, cells))) == 1:
                for column in zip(*cells, strict=True):
                    _align(column, context.settings.decimal)


def _stress(row: Element) -> None:
    for text in walk(row, is_code):
        if type(text) is Text and "{.stress}" in text.text:
            text.text = re.sub(_STRESS, "", text.text)
            row.add_class("stress")


def _align(column: tuple[Element, ...], decimal_mark: str) -> None:
    """Right-aligns a column of numbers, and pads each to the column's longest decimals."""
    places = " ".join(f"{c.attributes.get('style')} {c.attributes.get('align')}" for c in column)
    texts = {cell: plain(cell.children).strip() for cell in column if cell.tag == "td"}
    pattern = _NUMBER[decimal_mark]
    numbers = {c: re.fullmatch(pattern, t) for c, t in texts.items() if t.lower() not in _NO_NUMBER}
    tails = {cell: number[2] for cell, number in numbers.items() if number}
    if not tails or len(tails) < len(numbers) or "left" in places or "center" in places:
        return
    longest = max(tails.values(), key=len)
    for cell in column:
        cell.add_class("number")
        if cell in tails and (pad := longest[len(tails[cell]) :]):
            cell.attributes["data-pad"] = re.sub("[0-9]", "0", pad)
