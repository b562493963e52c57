"""numpy's arrays: their content, and which of them share memory."""

from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds

Array = np.ndarray[Any, Any]


def content_digest(array: Array) -> bytes:
    """For an array that holds no Python objects."""
    if array.dtype.names:  # The padding between fields holds anything.
        return b"".join(content_digest(array[name]) for name in array.dtype.names)
    flat = np.ascontiguousarray(array.T if array.flags.f_contiguous else array).reshape(-1)
    return sha256(flat.view(np.uint8).data if array.nbytes else b"").digest()


def layout(array: Array) -> tuple[object, ...]:
    """The order in memory counts, as it can change the last digit of a sum."""
    flags = array.flags
    order = "C" if flags.c_contiguous else "F" if flags.f_contiguous else array.strides
    return repr(array.dtype), array.shape, order


def address(array: Array) -> int:
    start: int = array.__array_interface__["data"][0]
    return start


def owner(array: Array) -> Array:
    """The array whose memory this one is a view of, or else itself."""
    found, base = array, array.base
    while isinstance(base, np.ndarray) or type(base).__name__ in ("_Memory", "DummyArray"):
        if type(base) is np.ndarray:
            found = base
        base = getattr(base, "base", None)
    return found


def lies_within(view: Array, array: Array) -> bool:
    (start, end), (low, high) = byte_bounds(view), byte_bounds(array)
    return low <= start and end <= high


class View(NamedTuple):
    """Where a view lies in the memory of another array. Pickle would make it a copy."""

    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: Any
    writeable: bool


def view_in(array: Array, view: Array) -> View:
    offset = address(view) - address(array)
    return View(offset, view.shape, view.strides, view.dtype, view.flags.writeable)


class _Memory:
    def __init__(self, array: Array, view: View) -> None:
        self.base = array
        self.__array_interface__ = {
            "version": 3,
            "data": (address(array) + view.offset, not view.writeable),
            "shape": view.shape,
            "strides": view.strides,
            "typestr": view.dtype.str,
        }


def make_view(array: Array, view: View) -> Array:
    made: Array = np.asarray(_Memory(array, view)).view(view.dtype)
    return made
