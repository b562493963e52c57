"""The filter `date`: strftime's formats, in the lesson's language and the same on every system."""

import re
from datetime import datetime
from typing import Any

from chalkdeck.problems import Mistake
from chalkdeck.read.values.value_text import usable

# By strftime's letter, the pattern that gives the same in Unicode's notation.
_NAMES = {"A": "EEEE", "a": "EEE", "B": "MMMM", "b": "MMM", "p": "a"}
_NUMBERS = "dHIjmMSyYUWVGuwfz%"


def format_date(lang: str, value: Any, format: str | None = None) -> str:
    from babel import Locale, UnknownLocaleError, dates  # Here, as few lessons need it.

    moment = _moment(usable(value))
    try:
        locale = Locale.parse(lang.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise Mistake(f'the names of months are not known for lang: "{lang}"') from None
    if format is None:
        return dates.format_date(moment.date(), "long", locale)
    # In Russian, Polish or Greek, a month has another ending when it has no day.
    has_day = re.search("%-?[de]", format)

    def field(found: re.Match[str]) -> str:
        is_unpadded, letter = found.groups()
        if letter in _NAMES:
            pattern = _NAMES[letter] if has_day else _NAMES[letter].replace("M", "L")
            return dates.format_datetime(moment, pattern, locale=locale)
        if letter == "e":
            return str(moment.day)
        if not letter or letter not in _NUMBERS:
            known = " ".join(f"%{letter}" for letter in sorted([*_NAMES, *_NUMBERS]))
            raise Mistake(f'a date has no "{found[0]}"; it has {known}')
        digits = moment.strftime(f"%{letter}")
        return digits.lstrip("0") or "0" if is_unpadded else digits

    return re.sub(r"%(-?)(.?)", field, format)


def _moment(value: Any) -> datetime:
    """Dates reach a lesson as text, in ISO's spelling."""
    if isinstance(value, str):
        try:
            return datetime.fromisoformat(value)
        except ValueError:
            pass
    raise Mistake(f'this filter needs a date, or text such as "2027-03-01", not "{value}"')
