"""What a notebook has in chalkdeck's place. Its first cell fills `loaded`."""

import pickle
from typing import Any

import numpy as np

loaded: dict[str, tuple[bool, bytes]] = {}


def _key(header: object) -> str:
    return " ".join(str(header).replace("_", " ").split()).casefold()


class Columns(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return {_key(header): column for header, column in self.items()}[_key(name)]


def load(name: str, **options: Any) -> Any:
    key = repr((str(name), sorted(options.items())))
    if key not in loaded:
        raise FileNotFoundError(f"this notebook does not carry {name}")
    is_table, value = loaded[key][0], pickle.loads(loaded[key][1])
    return Columns({h: np.array(cells) for h, cells in value.items()}) if is_table else value


def Table(columns: Any, *formats: Any, **options: Any) -> Any:
    return columns


def figure(draw: Any = None, *given: Any, **options: Any) -> Any:
    return draw if callable(draw) else figure


simulator = Slider = Choice = depends_on = figure
