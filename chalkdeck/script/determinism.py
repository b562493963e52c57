"""Making random draws the same in every build."""

import random
from typing import Any, NamedTuple, Self

import numpy as np
import numpy.random

from chalkdeck.script.jobs import SEED

_seeds = random.Random(SEED)  # default_rng() without a seed draws its own from here.


def seed_generators() -> None:
    random.seed(SEED)
    np.random.seed(SEED)
    _seeds.seed(SEED)
    np.random.bit_generator.randbits = _randbits  # type: ignore[attr-defined]


def _randbits(count: int) -> int:
    return _seeds.getrandbits(count)


class Generators(NamedTuple):
    """The state of each generator that all code shares."""

    python: Any
    numpy: Any
    seeds: Any

    @classmethod
    def now(cls) -> Self:
        return cls(random.getstate(), np.random.get_state(legacy=False), _seeds.getstate())

    def restore(self) -> None:
        random.setstate(self.python)
        np.random.set_state(self.numpy)
        _seeds.setstate(self.seeds)
