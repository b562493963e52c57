"""Taking out of a library's output what differs from run to run, so that builds repeat."""

import re
from itertools import count

from chalkdeck.script.jobs import OUTPUT_ID

# As in <Model at 0x7f3a…>, and in numpy's RandomState(MT19937) at 0x7F3A….
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}(?=>)|(?<=\w\)) at 0x[0-9A-F]+")
_AFTER_A_CUT = re.compile(r"(?<=\.\.\.)[0-9A-Fx]+(?=\))")
_STYLE_OR_TAG = re.compile(r"(?is)<style\b.*?</style|<[a-z][^<>]*>")
_ID = re.compile(r"""(?i)\sid\s*=\s*["']?([\w-]+)""")
_REFERENCE = re.compile(
    r"""(?i)(#|\s(?:id|for|form|list|headers|aria-[a-z]+)\s*=\s*["']?)([\w-]+)"""
)
_UUID = r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?![0-9a-f])"
# A UUID within a name, as in id="anim_3f2a…" or var map_3f2a….
_RANDOM_NAME = re.compile(
    rf"""(?:\bid\s*=\s*(?:["']|&quot;)|\b(?:var|let|const)\s+)[\w-]*?({_UUID})"""
)


def without_addresses(text: str) -> str:
    if not (addresses := set(_ADDRESS.findall(text)) if " at 0x" in text else ()):
        return text

    def unless_an_address(end: re.Match[str]) -> str:
        """A long text that was cut short in its middle may keep the end of one."""
        return "" if any(address.endswith(end[0]) for address in addresses) else end[0]

    return _AFTER_A_CUT.sub(unless_an_address, _ADDRESS.sub("", text))


def with_numbered_ids(html: str) -> str:
    """Each id becomes OUTPUT_ID and a number, in the tags and the styles but not in the text."""
    declared = (id for tag in _STYLE_OR_TAG.findall(html) for id in _ID.findall(tag))
    numbers = dict(zip(dict.fromkeys(declared), count(1), strict=False))

    def renamed(reference: re.Match[str]) -> str:
        before, name = reference.groups()
        if name in numbers:
            return f"{before}{OUTPUT_ID}{numbers[name]}"
        # A Styler has rules for cells that it hides, which it names after its table.
        table, *cell = re.split("(?=_(?:row|col|level))", name, maxsplit=1)
        return f"{before}{OUTPUT_ID}{numbers[table]}{cell[0]}" if table in numbers else reference[0]

    return _STYLE_OR_TAG.sub(lambda part: _REFERENCE.sub(renamed, part[0]), html)


def with_numbered_names(page: str) -> str:
    """For HTML with scripts, which may spell an id anywhere."""
    numbers = dict(zip(dict.fromkeys(_RANDOM_NAME.findall(page)), count(1), strict=False))
    return re.sub(_UUID, lambda u: f"a{numbers[u[0]]:031}" if u[0] in numbers else u[0], page)
