"""Trees as bytes, with lines counted from a start.

A slide then keeps its bytes, and the work that was remembered for it, when lines are added above.
"""

import io
import pickle
from typing import Any

from chalkdeck.problems import Place


def _below_start(lines: int) -> Place:
    raise NotImplementedError("thaw puts the start's own method in this function's place")


def freeze(value: object, start: Place) -> bytes:
    def reduce(place: Place) -> Any:
        if place.file == start.file:
            return _below_start, (place.line - start.line,)
        return Place, tuple(place)

    pickler = pickle.Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {Place: reduce}
    pickler.dump(value)
    return stream.getvalue()


class _Unpickler(pickle.Unpickler):
    start: Place

    def find_class(self, module: str, name: str) -> Any:
        return self.start.down if module == __name__ else super().find_class(module, name)


def thaw(data: bytes, start: Place) -> Any:
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.start = start
    return unpickler.load()
