"""Files for publishing: markup without its comments, and photographs without their details."""

import io
import re

from chalkdeck.course.lesson_file import Remember
from chalkdeck.inputs import digest

LONGEST_SIDE = 2560
_LARGE_BYTES = 1_000_000
_MARKUP = (".svg", ".html", ".htm", ".xhtml")
# In a script or in CDATA, the same marks are only text.
_COMMENT = (
    r"(?is)(<(script|style|textarea)\b.*?(?:</\2|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z))|<!--.*?(?:-->|\Z)"
)
_DETAILS = re.compile(rb"Exif|eXIf|EXIF|<x:xmpmeta")
_FORMATS = {
    "JPEG": "JPEG",
    "MPO": "JPEG",  # Phones write MPO.
    "PNG": "PNG",
    "WEBP": "WEBP",
    "AVIF": "AVIF",
}


def for_publishing(path: str, data: bytes, remember: Remember, *, may_shrink: bool) -> bytes:
    if path.lower().endswith(_MARKUP) and b"<!--" in data:
        # Latin-1 takes any bytes there and back.
        return without_comments(data.decode("latin-1")).encode("latin-1")
    if not _may_need_preparing(path, data):
        return data
    key = "photo", digest(data), may_shrink
    return bytes(remember(key, lambda: _prepared(data, may_shrink=may_shrink)) or data)


def without_comments(markup: str) -> str:
    return re.sub(_COMMENT, lambda found: found[1] or "", markup) if "<!--" in markup else markup


def _may_need_preparing(path: str, data: bytes) -> bool:
    suffix = path.lower().rpartition(".")[2]
    if suffix in ("jpg", "jpeg") and len(data) > _LARGE_BYTES:
        return True
    return suffix in ("jpg", "jpeg", "png", "webp", "avif") and bool(_DETAILS.search(data))


def _prepared(data: bytes, *, may_shrink: bool) -> bytes | None:
    """Upright and of a sensible size, or None if it is fine as it is."""
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = 300_000_000  # Above any phone's.
    try:
        photo = Image.open(io.BytesIO(data))
        format, profile = _FORMATS.get(photo.format or ""), photo.info.get("icc_profile")
        shrinks = may_shrink and format == "JPEG" and max(photo.size) > LONGEST_SIDE
        has_details = photo.getexif() or "xmp" in photo.info
        is_animated = format != "JPEG" and getattr(photo, "is_animated", False)
        if not format or is_animated or not (shrinks or has_details):
            return None
        if shrinks:
            photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(photo)
        upright.info = {key: upright.info[key] for key in upright.info.keys() & {"transparency"}}
        upright.save(out := io.BytesIO(), format, quality=90, icc_profile=profile)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None  # `check` reports what a browser cannot show either.
    return out.getvalue()
