"""Which keys of a YAML or JSON file some code uses, so that a notebook can leave out the rest."""

import ast
import pprint
from collections.abc import Callable, Iterable
from typing import Any

import yaml

# Methods that show or depend on every key.
_USE_ALL_KEYS = (
    *("__iter__", "__reversed__", "__len__", "__repr__", "__eq__", "__ne__"),
    *("__or__", "__ror__", "keys", "values", "items", "copy", "popitem"),
)
_USE_ONE_KEY = ("__getitem__", "__delitem__", "get", "pop", "setdefault")


class _Watched(dict[Any, Any]):
    """A dict that notes which of its keys are used, and passes for a plain one."""

    __slots__ = ("tested", "used")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.used: set[Any] = set()
        self.tested: set[Any] = set()  # Keys of which only the presence was used.

    def __contains__(self, key: object) -> bool:
        self.tested.add(key)
        return super().__contains__(key)

    def __bool__(self) -> bool:
        self.tested.update(list(dict.keys(self))[:1])
        return dict.__len__(self) > 0

    def __reduce__(self) -> Any:
        return dict, (list(self.items()),)


def _noting(method: str) -> Callable[..., Any]:
    def noted(self: _Watched, *args: Any) -> Any:
        self.used.update(args[:1] if method in _USE_ONE_KEY else dict.keys(self))
        if method in ("__eq__", "__ne__") and isinstance(args[0], _Watched):
            args[0].used.update(dict.keys(args[0]))
        return getattr(dict, method)(self, *args)

    return noted


def _as_plain(method: Callable[..., Any]) -> Callable[..., Any]:
    def given_a_dict(self: object, value: Any, *args: Any) -> Any:
        return method(self, dict(value) if isinstance(value, _Watched) else value, *args)

    return given_a_dict


for _method in (*_USE_ALL_KEYS, *_USE_ONE_KEY):
    setattr(_Watched, _method, _noting(_method))
# A lab may print type(settings), or show them by means that go by the exact type.
_Watched.__name__, _Watched.__qualname__, _Watched.__module__ = "dict", "dict", "builtins"
for _dumper in (yaml.SafeDumper, yaml.Dumper):
    _dumper.add_representer(_Watched, yaml.SafeDumper.represent_dict)
for _method in ("_format", "_safe_repr"):
    setattr(pprint.PrettyPrinter, _method, _as_plain(getattr(pprint.PrettyPrinter, _method)))


class UsedKeys:
    """A file's content. Code is given watched copies, and may change them."""

    def __init__(self, content: Any) -> None:
        self._content = content
        self._copies: dict[int, list[_Watched]] = {}  # By the id of the original.
        self.kept: set[str] = set()
        self.is_whole = True
        self._withheld: set[Any] = set()

    def watched_copy(self) -> Any:
        return self._watch(self._content, {})

    def _watch(self, value: Any, aliases: dict[int, Any]) -> Any:
        if id(value) in aliases:
            return aliases[id(value)]
        if isinstance(value, list):
            aliases[id(value)] = [self._watch(item, aliases) for item in value]
        elif isinstance(value, dict):
            aliases[id(value)] = _Watched({k: self._watch(v, aliases) for k, v in value.items()})
            self._copies.setdefault(id(value), []).append(aliases[id(value)])
        return aliases.get(id(value), value)

    def pruned(self, named: set[Any], withheld: set[Any]) -> Any:
        """The content with the keys used so far or `named`, but not `withheld`. Sets `kept`."""
        self.kept, self.is_whole, self._withheld = set(), True, withheld
        return self._prune(self._content, named, {})

    def _prune(self, value: Any, named: set[Any], aliases: dict[int, Any]) -> Any:
        if id(value) in aliases:
            return aliases[id(value)]
        if isinstance(value, list):
            aliases[id(value)] = [self._prune(item, named, aliases) for item in value]
        elif isinstance(value, dict):
            copies = self._copies[id(value)]
            used = (value.keys() & named).union(*(value.keys() & copy.used for copy in copies))
            used -= self._withheld
            tested = set().union(*(copy.tested for copy in copies))
            self.kept.update(map(str, used))
            self.is_whole = self.is_whole and len(used) == len(value)
            aliases[id(value)] = {
                key: self._prune(item, named, aliases) if key in used else None
                for key, item in value.items()
                if key in used or key in tested
            }
        return aliases.get(id(value), value)


def keys_named_in(statements: Iterable[ast.stmt]) -> set[Any]:
    """As in `x["key"]` and `x.get("key")`. An exercise may run code that the cells did not."""
    keys: list[ast.expr] = []
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            keys.append(node.slice)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "get":
            keys += node.args[:1]
    return {k.value for k in keys if isinstance(k, ast.Constant) and isinstance(k.value, str)}
