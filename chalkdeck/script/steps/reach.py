"""All the values and code that a statement can reach: their digest, and what it then changed."""

import copyreg
import decimal
import functools
import gc
import marshal
import math
import os
import random
import re
import sys
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from hashlib import sha256
from operator import is_
from time import perf_counter
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, Literal, NamedTuple

import numpy as np

from chalkdeck.script import api
from chalkdeck.script.steps import arrays
from chalkdeck.script.steps.doubt import Doubt, kind_of
from chalkdeck.script.steps.mentions import mentions
from chalkdeck.script.tracking.recording import is_library

Namespace = dict[str, Any]
ATOMS = {type(None), bool, int, float, complex, str, bytes, type(...)}
_MANY = 64  # So many atoms are taken in one go, and their text is not looked at.
_BYTES_A_SECOND = 1e9
_CONTAINERS = (dict, list, set, deque, bytearray)
_CachedFunction: Any = type(functools.cache(int))
_HEAP_TYPE = 1 << 9
# What Python and chalkdeck keep in a module or a class.
_BOOKKEEPING = re.compile(
    r"__(builtins|spec|loader|cached|annotations|warningregistry|chalkdeck_\w+|slotnames"
    r"|firstlineno|conditional_annotations|annotate\w*)__|_abc_impl"
)
# Code with one of these may use a variable without naming it.
_SEE_ALL_VARIABLES = {"globals", "locals", "vars", "eval", "exec", "dir"}
_SEE_ALL_MODULES = {
    "modules",
    "import_module",
    "__import__",
    "_getframe",
    "currentframe",
    "__subclasses__",
}
# Libraries look up the names in "y ~ f(x)" and "x > @limit", and in any text given to these.
_TAKE_CODE_AS_TEXT = {"query", "eval", "evaluate", "timeit", "dmatrix", "model_matrix"}
_NAME = re.compile(r"[^\W\d]\w*")
_UNPICKLERS = {"pickle", "_pickle", "joblib", "dill", "cloudpickle", "torch"}
_TELLING_TEXTS = {"today", "now", "mps"}  # They count as words: the date, and a GPU.


class OutOfTime(Doubt):
    pass


class Node(NamedTuple):
    """An object that can change, or whose identity may matter, as it was before the step."""

    value: Any
    kind: Literal["container", "cell", "array", "frame", "object", "fixed"]
    parts: list[Any]  # What it held. These are compared by identity, unless it is an "object".
    content: object = None  # A digest of what it held that is no Python object.
    attributes: list[Any] | None = None  # For an "object", its own __dict__.


def shared_objects() -> dict[str, object]:
    """Those that belong to the process, and are never copied."""
    return {
        "numpy's generator": np.random.mtrand._rand,
        "numpy's bits": np.random.mtrand._rand._bit_generator,
        "Python's generator": random._inst,
        "decimal's context": decimal.getcontext(),
        "environment": os.environ,
        "output": sys.stdout,
        "errors": sys.stderr,
        "load": api.load,
    }


def is_course(namespace: Namespace) -> bool:
    """Whether these variables are the author's, or were made by code that the author ran."""
    if isinstance(file := namespace.get("__file__"), str):
        return not is_library(file)
    if spec := namespace.get("__spec__"):
        return not all(map(is_library, spec.submodule_search_locations or ()))
    name = namespace.get("__name__")
    return name == "__main__" or getattr(sys.modules.get(str(name)), "__dict__", 0) is not namespace


def is_bookkeeping(name: object) -> bool:
    return isinstance(name, str) and name[:1] == "_" and bool(_BOOKKEEPING.fullmatch(name))


def is_frame(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and issubclass(type(value), (pandas.DataFrame, pandas.Series))


def library_name(value: Any) -> str | None:
    """The full name of a library's function or class, if it can be imported by that name."""
    found: Any = sys.modules.get(str(value.__module__))
    if found is None or is_course(vars(found)):
        return None
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    is_built_in = isinstance(value, type) and not value.__flags__ & _HEAP_TYPE
    is_it = found is value or getattr(found, "__func__", None) is value
    return f"{value.__module__}.{value.__qualname__}" if is_it or is_built_in else None


def items_of(container: Any) -> list[Any]:
    """It runs no method of a subclass. A dict gives its keys, and then its values."""
    base: Any = base_of(container)
    if issubclass(base, dict):
        return [*base.keys(container), *base.values(container)]
    return list(base.__iter__(container))


def base_of(container: object) -> type:
    return next(base for base in (OrderedDict, *_CONTAINERS) if isinstance(container, base))


def reduced(value: Any) -> list[Any] | str:
    """What pickle would save: a function, its arguments, the state, and two kinds of items."""
    reducer = copyreg.dispatch_table.get(type(value))
    try:
        parts: Any = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(parts, str):
            return parts
        make, arguments, state, items, pairs = (*parts, None, None, None)[:5]
        if (
            type(value).__name__ == "MaskedArray" and state
        ):  # Unpickling turns None into the default.
            fill = np.ma.default_fill_value(value) if state[-1] is None else state[-1]
            state = (*state[:-1], np.asarray(fill).item())
        return [make, arguments, state, tuple(items or ()), tuple(pairs or ())]
    except Exception:  # Anything may refuse, in any way.
        raise Doubt(f"uses {kind_of(value)}, which cannot be saved") from None


def starts_blank(node: Node) -> bool:
    """Whether pickle makes this object without its constructor, so that its state is all of it."""
    return node.parts[0] is copyreg.__newobj__ and len(node.parts[1]) == 1  # type: ignore[attr-defined]


class Reach:
    """Equal digests mean equal values, joined in the same way, so `nodes` then match by index.

    `known` objects count by their identity alone. Past `deadline`, it raises OutOfTime.
    """

    def __init__(
        self,
        modules: Sequence[ModuleType] = (),
        deadline: float = math.inf,
        known: dict[int, int] | None = None,
    ) -> None:
        self.nodes: list[Node] = []
        self.index: dict[int, int] = {}  # Of each node, by the id of its value.
        self.namespaces: list[tuple[Namespace, Namespace]] = []  # Each, and a copy from before.
        self.writes: set[tuple[int, str]] = set()  # The variables that the code may set.
        self.codes: list[CodeType] = []
        self.memory: dict[int, list[arrays.Array]] = {}  # The arrays, by the id of their owner.
        self.words: set[str] = set()
        self.packages: set[str] = set()  # The libraries that it uses.
        self.imports: set[str] = set()  # The modules that its code imports as it runs.
        self._modules, self._deadline, self._known = modules, deadline, known or {}
        self._shared = {id(value): name for name, value in shared_objects().items()}
        self._hasher = sha256()
        self._found: list[Any] = []
        self._variables: set[tuple[int, str]] = set()
        self._texts: list[str] = []

    def add_statement(self, code: CodeType, namespace: Namespace, skip: set[str]) -> None:
        self._code(code, namespace, skip)

    def digest(self) -> str:
        """Follows all that has been added, to its end."""
        while True:
            while len(self.nodes) < len(self._found):
                self._spend(0)
                self.nodes.append(self._node(self._found[len(self.nodes)]))
            self._variables_in_text()
            self._classes_in_files()
            if len(self.nodes) == len(self._found):
                return self._hasher.hexdigest()[:32]

    def _spend(self, size: int) -> None:
        if perf_counter() + size / _BYTES_A_SECOND > self._deadline:
            raise OutOfTime

    def _say(self, *atoms: Any) -> None:
        self._hasher.update(marshal.dumps(atoms, 2))  # Later versions depend on reference counts.

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind in ATOMS:
            self._say(value)
            if kind is str and len(value) < 2000:
                self._texts.append(value)
        elif id(value) in self.index:
            self._say("node", self.index[id(value)])
        elif id(value) in self._known:
            self._say("known", self._known[id(value)])
        elif id(value) in self._shared:
            self._say("shared", self._shared[id(value)])
        elif kind in (tuple, frozenset):
            self._say(kind.__name__)
            self._add_all(value)
        elif issubclass(kind, np.dtype) or (issubclass(kind, np.generic) and kind is not np.void):
            self._say(
                kind.__name__, repr(value) if isinstance(value, np.dtype) else value.tobytes()
            )
            if kind in (np.datetime64, np.timedelta64):
                self._say(value.dtype.str)
        elif issubclass(kind, ModuleType):
            self._module(value)
        elif (kind is FunctionType or issubclass(kind, type)) and (name := library_name(value)):
            self._library(name)
        elif kind in (MethodType, BuiltinMethodType):
            self._say("method", getattr(value, "__name__", ""))
            self._add_all((value.__self__, getattr(value, "__func__", None)))
        elif kind in (GetSetDescriptorType, MemberDescriptorType):
            self._say("slot", value.__name__)
        else:
            self._say("node", len(self._found))
            self.index[id(value)] = len(self._found)
            self._found.append(value)

    def _add_all(self, values: Any) -> None:
        self._spend(100 * len(values))
        if len(values) >= _MANY and set(map(type, values)) <= ATOMS:
            self._say(tuple(values))
            return
        self._say(len(values))
        for value in values:
            self.add(value)

    def _library(self, name: str) -> None:
        self._say("library", name)
        self.packages.add(name.partition(".")[0])

    def _module(self, module: ModuleType) -> None:
        if is_course(vars(module)):
            self._say("module", module.__name__)
            self._all_variables(vars(module))
        else:
            self._library(module.__name__)

    def _number_of(self, namespace: Namespace) -> int:
        for number, (known, _) in enumerate(self.namespaces):
            if known is namespace:
                return number
        self.namespaces.append((namespace, dict(namespace)))
        return len(self.namespaces) - 1

    def _all_variables(self, namespace: Namespace) -> None:
        for name in list(namespace):
            self._variable(namespace, name)

    def _variable(self, namespace: Namespace, name: str, *attributes: str) -> None:
        number, value = self._number_of(namespace), namespace.get(name)
        inner = vars(value) if type(value) is ModuleType else {}
        if attributes and attributes[0] in inner and is_course(inner):
            # The rest of that module may be edited freely.
            self._say("in", number, name, self._number_of(inner))
            self._variable(inner, *attributes)
            return
        if (number, name) in self._variables or is_bookkeeping(name):
            return
        self._variables.add((number, name))
        self._say("variable", number, name, name in namespace)
        if name in namespace:
            self.add(value)
        elif name in _SEE_ALL_VARIABLES:
            self._all_variables(namespace)

    def _code(self, code: CodeType, namespace: Namespace, skip: Iterable[str] = ()) -> None:
        found = mentions(code)
        self._say(found.digest)
        self.codes += found.codes
        if not is_course(namespace):
            self._library(str(namespace.get("__name__")))
            return
        number = self._number_of(namespace)
        self.words |= found.words
        self._texts += found.strings
        self.writes.update((number, name) for name in found.writes)
        self.imports |= found.imports
        self.packages.update(name.partition(".")[0] for name in found.imports)
        for read in found.reads:
            if read[0] not in skip:
                self._variable(namespace, *read)
        sees_all = not found.words.isdisjoint(_SEE_ALL_MODULES)
        if sees_all:
            self._all_variables(namespace)
        imported = {part for name in found.imports for part in name.split(".")} | found.words
        for module in self._modules if sees_all or found.imports else ():
            if sees_all or module.__name__.rpartition(".")[2] in imported:
                self._module(module)

    def _variables_in_text(self) -> None:
        takes_code = not self.words.isdisjoint(_TAKE_CODE_AS_TEXT)
        self.words.update(_TELLING_TEXTS.intersection(self._texts))
        texts = [text for text in self._texts if takes_code or "~" in text or "@" in text]
        for name in dict.fromkeys(_NAME.findall(" ".join(texts))):
            for namespace, _ in list(self.namespaces):
                if name in namespace:
                    self._variable(namespace, name)

    def _classes_in_files(self) -> None:
        """An object that is read from a pickle brings in the code of its class."""
        loads = self.words & {"load", "loads"} and self.packages & _UNPICKLERS
        if loads or self.words & {"read_pickle", "allow_pickle"}:
            for namespace in [*(own for own, _ in self.namespaces), *map(vars, self._modules)]:
                for name, value in list(namespace.items()):
                    if issubclass(type(value), type) and not library_name(value):
                        self._variable(namespace, name)

    def _node(self, value: Any) -> Node:
        kind = type(value)
        self.add(kind)
        if kind is np.ndarray:
            if value.size:
                self._place_in_memory(value)
            return self._array(value)
        if kind is CellType:
            self._add_all(parts := _held_by(value))
            return Node(value, "cell", parts)
        if issubclass(kind, _CONTAINERS):
            return self._container(value)
        if is_frame(value):
            self._say(content := self._frame_digest(value))
            return Node(value, "frame", [], content)
        if (fixed := _fixed_parts(value)) is not None:
            if kind is FunctionType:
                self._code(value.__code__, value.__globals__)
            self._add_all(fixed)
            return Node(value, "fixed", fixed)
        return self._object(value)

    def _array(self, array: arrays.Array) -> Node:
        self._spend(array.nbytes * (100 if array.dtype.hasobject else 1))
        parts, content = _array_contents(array)
        self._say(content, array.flags.writeable)
        self._add_all(parts)
        return Node(array, "array", parts, content)

    def _place_in_memory(self, array: arrays.Array) -> None:
        sharers = self.memory.setdefault(id(arrays.owner(array)), [])
        if sharers:
            offset = arrays.address(array) - arrays.address(sharers[0])
            self._say("beside", self.index[id(sharers[0])], offset)
        sharers.append(array)

    def _container(self, container: Any) -> Node:
        self._spend(100 * base_of(container).__len__(container))  # type: ignore[attr-defined]
        self._add_all(parts := items_of(container))
        self._add_all(attributes := _beside_the_items(container))
        return Node(container, "container", parts, None, attributes)

    def _object(self, value: Any) -> Node:
        _refuse_hidden_state(value)
        if isinstance(parts := reduced(value), str):
            home = sys.modules.get(str(getattr(value, "__module__", None)))
            if home and is_course(vars(home)):
                raise Doubt(f"uses {parts}, {kind_of(value)}, which cannot be saved")
            self._library(f"{getattr(home, '__name__', '')}.{parts}")
            return Node(value, "object", [parts])
        self._add_all(parts)
        return Node(value, "object", parts, None, _attributes_of(value))

    def _frame_digest(self, frame: Any) -> bytes:
        """By value: pandas shares and rebuilds its inner parts as it sees fit."""
        outer, self._hasher = self._hasher, sha256()
        try:
            self._add_by_value(frame)
            return self._hasher.digest()
        finally:
            self._hasher = outer

    def _add_by_value(self, value: Any) -> None:
        kind = type(value)
        if kind is np.ndarray:
            self._spend(value.nbytes * (100 if value.dtype.hasobject else 1))
            parts, content = _array_contents(value if value.flags.forc else value.copy("K"))
            self._say(content)
            self._add_all(parts)
        elif kind in ATOMS:
            self._say(value)
        elif kind in (tuple, list, dict):
            self._say(kind.__name__, len(value))
            for part in items_of(value) if kind is dict else value:
                self._add_by_value(part)
        elif isinstance(value, type | FunctionType | BuiltinMethodType | np.dtype | np.generic):
            self.add(value)
        elif kind is bytearray:
            self._say(bytes(value))
        else:
            self._add_by_value(reduced(value))

    def changed(self) -> list[Node]:
        """The nodes that are no longer as they were."""
        self._deadline = math.inf
        return [node for node in self.nodes if not self._is_as_it_was(node)]

    def _is_as_it_was(self, node: Node) -> bool:
        value = node.value
        match node.kind:
            case "container":
                if not _identical(node.attributes or [], _beside_the_items(value)):
                    raise Doubt(f"changes {kind_of(value)} in a way that cannot be saved")
                return _identical(node.parts, items_of(value))
            case "cell":
                return _identical(node.parts, _held_by(value))
            case "array":
                parts, content = _array_contents(value)
                return content == node.content and _identical(node.parts, parts)
            case "frame":
                return self._frame_digest(value) == node.content
            case "fixed":
                return _identical(node.parts, _fixed_parts(value) or [])
        if node.attributes is None:
            return True
        before, now = node.attributes, _attributes_of(value)
        if not starts_blank(node):  # Its state may leave out attributes, so none may change.
            before, now = _without_caches(before), _without_caches(now)
            if not _identical(before, now) and not type(value).__module__.startswith("pandas"):
                raise Doubt(f"changes {kind_of(value)} in a way that cannot be saved")
            return self.alike(node.parts, reduced(value))
        return _identical(before, now) and self.alike(node.parts, reduced(value))

    def alike(self, before: Any, now: Any) -> bool:
        """Compares parts that an object makes anew each time that it is asked for its state."""
        if before is now or type(before) is not type(now):
            return before is now
        if id(now) in self.index:
            return False
        if node := self.nodes[self.index[id(before)]] if id(before) in self.index else None:
            match node.kind:
                case "array":
                    parts, content = _array_contents(now)
                    return content == node.content and self.alike(node.parts, parts)
                case "container":
                    return self.alike(node.parts, items_of(now))
                case "frame":
                    return self._frame_digest(now) == node.content
                case "object":
                    return self.alike(node.parts, reduced(now))
            return False
        if type(before) in (tuple, list):
            return len(before) == len(now) and all(map(self.alike, before, now))
        return digest_of(before, self.index) == digest_of(now, self.index)


def digest_of(
    value: object, known: dict[int, int] | None = None, deadline: float = math.inf
) -> str:
    reach = Reach((), deadline, known)
    reach.add(value)
    return reach.digest()


def _identical(ones: list[Any], others: list[Any]) -> bool:
    if len(ones) != len(others):
        return False
    pairs = zip(ones, others, strict=True)
    return all(map(is_, ones, others)) or all(a is b or _equal_atoms(a, b) for a, b in pairs)


def _equal_atoms(one: object, other: object) -> bool:
    return type(one) is type(other) and type(one) in ATOMS and repr(one) == repr(other)


def _array_contents(array: arrays.Array) -> tuple[list[Any], tuple[object, bytes]]:
    if array.dtype.hasobject:
        return array.ravel().tolist(), (arrays.layout(array), b"")
    return [], (arrays.layout(array), arrays.content_digest(array))


def _held_by(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _attributes_of(value: object) -> list[Any]:
    return items_of(own) if type(own := getattr(value, "__dict__", None)) is dict else []


def _without_caches(attributes: list[Any]) -> list[Any]:
    half = len(attributes) // 2
    pairs = zip(attributes[:half], attributes[half:], strict=True)
    return [part for pair in pairs if "cache" not in str(pair[0]) for part in pair]


def _beside_the_items(container: Any) -> list[Any]:
    if type(container) in (dict, list, set):
        return []
    slots = copyreg._slotnames(type(container))  # type: ignore[attr-defined]
    parts = []
    for name in ("__dict__", "default_factory", "maxlen", *slots):
        try:
            parts.append(object.__getattribute__(container, name))
        except AttributeError:  # A subclass's own __getattr__ may answer to anything.
            parts.append(None)
    return parts


def _fixed_parts(value: Any) -> list[Any] | None:
    """The parts of code, classes and the like, which a saved step may use but not change."""
    kind = type(value)
    if kind is FunctionType:
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__name__, *defaults, vars(value), *(value.__closure__ or ())]
    if issubclass(kind, type):
        members = {name: v for name, v in vars(value).items() if not is_bookkeeping(name)}
        if "__dataclass_fields__" in members:
            members.pop("__doc__", None)  # It is made from the defaults, with their addresses.
        return [value.__qualname__, *value.__bases__, *items_of(members)]
    if kind in (staticmethod, classmethod):
        return [value.__func__]
    if issubclass(kind, property):
        return [value.fget, value.fset, value.fdel]
    if kind is functools.cached_property:
        return [value.func]
    if kind is MappingProxyType:
        return items_of(dict(value))
    if kind is _CachedFunction:
        if name := library_name(value):
            return [name]
        held = gc.get_referents(value) if value.cache_info().currsize else []
        held = [part for part in held if type(part).__name__ != "_lru_list_elem"]
        return [value.__wrapped__, *held]
    return None


def _refuse_hidden_state(value: object) -> None:
    """Pickle accepts these, but leaves out some of what they are."""
    for base in type(value).__mro__:
        home = str(base.__module__)
        if (home, base.__name__) == ("matplotlib.artist", "Artist"):
            raise Doubt("works on a plot; compute in one statement, and draw in the next")
        if (home, base.__name__) in (("torch", "Tensor"), ("numpy", "memmap")):
            raise Doubt(f"uses {kind_of(value)} of {home}, which cannot be saved whole")
        chooses = not vars(base).keys().isdisjoint(("__getstate__", "__reduce__", "__reduce_ex__"))
        is_generated = "__dataclass_fields__" in vars(base) or "_member_map_" in vars(base)
        module = sys.modules.get(home)
        if chooses and not is_generated and module and is_course(vars(module)):
            raise Doubt(f"uses {kind_of(value)}, which chooses what of it is saved")
