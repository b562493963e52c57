"""The plain forms in which a script's values reach a lesson."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from chalkdeck.problems import Mistake, did_you_mean

if TYPE_CHECKING:
    from chalkdeck.script.jobs import Output


@dataclass(eq=False, repr=False)
class Skipped:
    """Stands for something that a lesson cannot use. The reason follows its name in a message."""

    reason: str


@dataclass(eq=False, repr=False)
class Record:
    """An object's attributes and properties. A named tuple keeps its items too."""

    fields: dict[str, Any]
    items: tuple[Any, ...] | None = None
    output: "Output | None" = None  # How it shows as a whole, if it does.
    description: str = ""  # From the filter `alt`.

    def __iter__(self) -> Any:
        if self.items is None:
            raise Mistake(f"cannot loop over an object; its values are {', '.join(self.fields)}")
        return iter(self.items)


class LibraryObject(Record):
    """An object of a library's class. It has only the attributes that some lesson mentions."""


class Unread(Skipped):
    """Stands for what was not read from a library's object, as no lesson mentioned it."""


UNREAD = Unread(
    "belongs to a library's object, of which only what a tag in content/ spells out is read; "
    "spell out its name"
)


class Exact(float):
    """One of sympy's numbers, such as √2. It is a formula, unless a filter gives it digits."""

    output: "Output"


class TracedNaN(float):
    """A NaN in a script whose data have empty cells."""

    cause: str  # A clause that names them.


def nan_cause(value: object) -> str:
    """The end of a message about a NaN, if its likely cause is known."""
    return f"; {value.cause}" if isinstance(value, TracedNaN) else ""


class Moment(str):
    """A date, a time, a duration or an interval. It reads as text, and sorts by its position."""

    _position: float

    @classmethod
    def at(cls, position: float, text: str) -> "Moment":
        moment = cls(text)
        moment._position = position
        return moment

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and _shortest_time(self) == _shortest_time(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(_shortest_time(self))

    def _order(self, other: str) -> int:
        one: Any = _shortest_time(self)
        two: Any = _shortest_time(other)
        if isinstance(other, Moment) and self._position != other._position:
            one, two = self._position, other._position
        return int(one > two) - int(one < two)

    def __lt__(self, other: str) -> bool:
        return self._order(other) < 0

    def __le__(self, other: str) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: str) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: str) -> bool:
        return self._order(other) >= 0

    def lower(self) -> "Moment":
        """Jinja's `max` and `sort` compare text in lower case, which would lose the position."""
        return self


def _shortest_time(text: str) -> str:
    """Without the zeros that pandas adds to match the other rows of a column."""
    text = re.sub(r"(?<=:\d\d)\.\d+", lambda fraction: fraction[0].rstrip("0").rstrip("."), text)
    return re.sub(r" \+?00:00:00$", "", text)


class Array(list[Any]):
    """A numpy array. It refuses arithmetic, which on a list would quietly mean something else."""

    def _refuse(self, other: object) -> NoReturn:
        raise Mistake("a lesson cannot do arithmetic on a whole array; compute it in the script")

    __add__ = __radd__ = __mul__ = __rmul__ = __sub__ = __rsub__ = _refuse
    __truediv__ = __rtruediv__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | tuple) else self._refuse(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            picked, rest = self[index[0]], index[1:]
            if rest and isinstance(index[0], slice):
                return Array(row[rest] for row in picked)
            return picked[rest] if rest else picked
        picked = super().__getitem__(index)
        return Array(picked) if isinstance(index, slice) else picked

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self), *(self[0].shape if self and isinstance(self[0], Array) else ()))

    @property
    def size(self) -> int:
        return len(self) * (self[0].size if self and isinstance(self[0], Array) else 1)


class Labels(Array):
    """A pandas index. A label of several levels is a tuple."""

    def __init__(self, labels: Iterable[Any] = (), names: Iterable[str] = ("",)) -> None:
        super().__init__(labels)
        self.names = list(names)

    @cached_property
    def _rows(self) -> dict[Any, list[int]]:
        rows: dict[Any, list[int]] = {}
        for row, label in enumerate(self):
            rows.setdefault(label, []).append(row)
        return rows

    @cached_property
    def are_numbers(self) -> bool:
        return any(isinstance(label, int | float) for label in self)

    def _rows_of(self, label: Any) -> list[int]:
        if isinstance(label, str) and label not in self._rows:
            label = _shortest_time(label)
        return self._rows[label]

    def __contains__(self, label: object) -> bool:
        try:
            return bool(self._rows_of(label))
        except (KeyError, TypeError):
            return False

    def position(self, label: Any) -> int | slice:
        """Where `.loc[label]` is. As in pandas, a slice includes its last label."""
        if isinstance(label, slice):
            if label.step is not None:
                raise Mistake("a slice of labels cannot have a step; compute it in the script")
            start = None if label.start is None else self._rows_of(label.start)[0]
            stop = None if label.stop is None else self._rows_of(label.stop)[-1] + 1
            return slice(start, stop)
        if len(rows := self._rows_of(label)) > 1:
            raise Mistake(
                f'several rows have the label "{label}"; use .iloc[n], or compute it in the script'
            )
        return rows[0]

    def levels(self) -> list[list[Any]]:
        if len(self.names) == 1:
            return [list(self)]
        return [[label[level] for label in self] for level in range(len(self.names))]


class _Values(Array):
    """A Series' `values`, which a lesson may also call, as it would a dict's."""

    def __call__(self) -> Array:
        return self


class Labelled(Array):
    """A pandas Series. As there, a loop gives its values, and a subscript is a label.

    It shows as a table if it has a `name`. Without `labels`, its rows are counted from 0.
    """

    def __init__(
        self, cells: Iterable[Any] = (), labels: Labels | None = None, name: str | None = None
    ) -> None:
        super().__init__(cells)
        self.labels, self.name = labels, name

    @cached_property
    def row_labels(self) -> Labels:
        return Labels(range(len(self))) if self.labels is None else self.labels

    @cached_property
    def values(self) -> Array:
        return _Values(self)

    def __getitem__(self, key: Any) -> Any:
        if self.labels is None:
            return self.at(key)
        if isinstance(key, slice):
            is_position = all(isinstance(end, int | None) for end in (key.start, key.stop))
        else:
            is_position = isinstance(key, int) and not self.labels.are_numbers
        return self.at(key if is_position else self.labels.position(key))

    def at(self, position: Any) -> Any:
        picked = super().__getitem__(position)
        if not isinstance(position, slice):
            return picked
        return Labelled(picked, Labels(self.row_labels[position], self.row_labels.names))

    def __contains__(self, item: object) -> bool:
        if self.labels is None:
            return super().__contains__(item)
        if item not in self.labels and super().__contains__(item):
            raise Mistake(
                '"in" looks among the labels, as in pandas; write .values or .index to say which'
            )
        return item in self.labels

    def items(self) -> list[tuple[Any, Any]]:
        return list(zip(self.row_labels, self, strict=True))

    def keys(self) -> Labels:
        return self.row_labels

    def as_table(self) -> "TableData":
        headers = [*self.row_labels.names, self.name or ""]
        columns = [*self.row_labels.levels(), list(self)]
        formats: list[int | str | None] = [None] * len(headers)
        return TableData(
            headers, columns, formats, labels=self.labels, label_columns=len(headers) - 1
        )


@dataclass(eq=False, repr=False)
class TableData:
    headers: list[str]  # As shown.
    columns: list[list[Any]]
    formats: list[int | str | None]
    missing: str | None = None
    stressed: tuple[int, ...] = ()
    caption: str | None = None
    labels: Labels | None = None  # A DataFrame's index, unless it only counts the rows.
    label_columns: int = 0  # How many of the first columns show the index.

    @cached_property
    def names(self) -> list[str]:
        """What a lesson calls each column. A column of data wins a name from one of labels."""
        count, names = self.label_columns, dict[str, None]()
        levels = self.labels.names if self.labels is not None else [""]
        for name in [*self.headers[count:], *levels[:count]]:
            while name in names:
                name += " "
            names[name] = None
        data_count = len(names) - count
        return [*list(names)[data_count:], *list(names)[:data_count]]

    @cached_property
    def _series(self) -> dict[str, Labelled]:
        return {name: Labelled(cells, self.labels) for name, cells in self.by_header().items()}

    @property
    def row_labels(self) -> Labels:
        return self._series[self.names[0]].row_labels

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(self.at, range(len(self)))

    def __len__(self) -> int:
        return len(self.columns[0])

    def at(self, position: Any) -> Any:
        """A row, or the rows of a slice."""
        if isinstance(position, slice):
            return Array(map(self.at, range(len(self))[position]))
        return {name: cells[position] for name, cells in self.by_header().items()}

    def by_header(self) -> dict[str, list[Any]]:
        return dict(zip(self.names, self.columns, strict=True))

    def column(self, key: object) -> Labelled:
        header = header_text(key)
        if self.headers[self.label_columns :].count(header) > 1:
            raise Mistake(f'several columns are named "{header}"; rename them in the script')
        return self._series[header]


def header_text(key: object) -> str:
    """A header of several levels is their words, as in "score mean"."""
    if isinstance(key, tuple):
        return " ".join(filter(None, map(str, key)))
    return str(key)


def column_key(header: object) -> str:
    return " ".join(str(header).replace("_", " ").split()).casefold()


class Columns(dict[str, Any]):
    """A CSV file's columns by header, in any letter case."""

    def __init__(self, columns: Iterable[tuple[str, Any]] = (), file: str = "") -> None:
        super().__init__(columns)
        self.file = file

    def _spelling(self, name: object) -> str | None:
        if super().__contains__(name):
            return str(name)
        matches = [header for header in self if column_key(header) == column_key(name)]
        return matches[0] if len(matches) == 1 else None

    def __missing__(self, name: str) -> Any:
        if (header := self._spelling(name)) is None:
            hint = did_you_mean(name, self, list_all=True)
            raise NoColumn(f'{self.file} has no column "{name}"{hint}')
        return self[header]

    def __contains__(self, name: object) -> bool:
        return self._spelling(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        return default if self._spelling(name) is None else self[name]


class NoColumn(Mistake, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])
