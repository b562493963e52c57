"""A simulator's pictures at every position, each layer once, packed for simulator.js."""

import base64
import json
import re
import struct
import zlib

import numpy as np

from chalkdeck.problems import Mistake
from chalkdeck.script.plots.svg import compact, with_id_prefixes
from chalkdeck.script.simulators.layer_renderer import UNITS_PER_POINT, Layer

MAX_BYTES = 10_000_000
_MAX_UNPACKED = 100_000_000  # The browser holds all of it.
_OUTLINE = re.compile(r'(?<= d=")~([MLQCz]+)')


class Film:
    def __init__(self, first: list[Layer], positions: int) -> None:
        self.first, self.positions = [layer for layer in first if layer.svg], positions
        self.numbers = {layer: number for number, layer in enumerate(dict.fromkeys(self.first))}
        self.on_the_slide = len(self.numbers)
        self.frames: list[list[int]] = []
        self._unpacked = self._images = 0

    def add(self, layers: list[Layer]) -> None:
        self.frames.append([self._number(layer) for layer in layers if layer.svg])

    def _number(self, layer: Layer) -> int:
        if (number := self.numbers.get(layer)) is None:
            number = self.numbers[layer] = len(self.numbers)
            self._unpacked += len(layer.svg) + len(layer.vertices)
            self._images += len(layer.svg) * ("<image" in layer.svg)  # These pack no smaller.
            if self._unpacked > _MAX_UNPACKED or self._images > MAX_BYTES:
                raise self._too_large()
        return number

    def _too_large(self) -> Mistake:
        return Mistake(
            f"the pictures at this simulator's {self.positions:,} positions are past the limit of "
            f"{MAX_BYTES // 10**6} MB. Use larger steps, or change less: fixed axis limits, and "
            "lines in place of images or many points"
        )

    def first_svg(self, definitions: list[str], width: float, height: float) -> str:
        layers = "".join(
            f'<g data-layer="{self.numbers[layer]}">{_as_svg(layer, height)}</g>'
            for layer in self.first
        )
        return (
            f'<svg viewBox="0 0 {width:g} {height:g}"><defs>{"".join(definitions)}</defs>'
            f'<g class="layers">{layers}</g></svg>'
        )

    def packed(self, definitions: list[str], height: float) -> str:
        """Deflated, in base 64: the length of a JSON head, the head, and the vertices."""
        layers = list(self.numbers)[self.on_the_slide :]
        # All at once, as a call for each of thousands of layers would be slow.
        svgs = with_id_prefixes(
            compact("\0".join(["".join(definitions), *(x.svg for x in layers)]))
        )
        defined, *drawn = svgs.split("\0")
        head = {
            "definitions": defined,
            "layers": [""] * self.on_the_slide + drawn,
            "vertices": [0] * self.on_the_slide + [len(layer.vertices) // 4 for layer in layers],
            "frames": self.frames,
            "height": height,
            "units": UNITS_PER_POINT,
        }
        text = json.dumps(head, separators=(",", ":")).encode()
        points = np.frombuffer(b"".join(layer.vertices for layer in layers), "<i2").reshape(-1, 2)
        steps = np.diff(points, axis=0, prepend=np.zeros((1, 2), "<i2"))
        # Four runs: the low and the high bytes of the steps in x, and those in y.
        planes = steps.view(np.uint8).T.tobytes()
        packed = base64.b64encode(zlib.compress(struct.pack("<I", len(text)) + text + planes))
        if len(packed) > MAX_BYTES:
            raise self._too_large()
        return packed.decode()


def _as_svg(layer: Layer, height: float) -> str:
    points = iter(np.frombuffer(layer.vertices, "<i2").reshape(-1, 2) / UNITS_PER_POINT)

    def outline(letters: re.Match[str]) -> str:
        commands = []
        for command in re.findall("CCC|QQ|.", letters[1]):
            spots = [f"{x:g} {height - y:g}" for _, (x, y) in zip(command, points, strict=False)]
            commands.append("z" if command == "z" else command[0] + " ".join(spots))
        return "".join(commands)

    return _OUTLINE.sub(outline, layer.svg)
