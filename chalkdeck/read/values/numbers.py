"""Numbers as a calculator would show them, in text and in TeX."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cached_property
from typing import Any, NoReturn

from chalkdeck.problems import Mistake
from chalkdeck.values import nan_cause

MINUS = "−"
MAX_DIGITS = 20
_SHORT_DIGITS = 6
# A float that ends within these was typed or rounded. One that was computed runs to 15 digits.
_TYPED_PLACES, _TYPED_DIGITS = 4, 13
_EXACT = Context(prec=5000, rounding=ROUND_HALF_UP)
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Number(str):
    """A formatted number: text that knows its TeX and its value."""

    tex: str
    value: float
    is_term = False  # Whether its sign is an operator, as in `wx +3`.

    def __float__(self) -> float:
        return self.value

    def _refuse(self, other: object) -> NoReturn:
        raise Mistake(
            "a formatted number is text, so do the arithmetic first: (a / b) | fixed(2). "
            "To go on with a rounded number, use round(2)"
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __neg__(self) -> NoReturn:
        self._refuse(None)

    __abs__ = __neg__

    def __eq__(self, other: object) -> bool:
        return self.value == other if isinstance(other, int | float) else str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def lower(self) -> "Number":
        """Jinja's `max` and `sort` compare text in lower case, and would put 9.0 above 10.0."""
        return self


class _Rounded(float):
    """What `round` gives: still a number, but shown with all the digits that were asked for."""


def is_number(value: object) -> bool:
    """Whether it is a number to format. Truth values and NaN are not."""
    return isinstance(value, int | float) and not isinstance(value, bool) and value == value


def _decimal(value: Any) -> Decimal:
    if isinstance(value, int):
        return Decimal(value)
    if not isinstance(value, float):
        shown = f'the text "{value}"' if isinstance(value, str) else f"a {type(value).__name__}"
        raise Mistake(f"this filter needs a number, not {'None' if value is None else shown}")
    if math.isnan(value):
        raise Mistake(f"the value is NaN (not a number){nan_cause(value)}")
    # 15 digits are all that a float is good for: 0.835 is stored as 0.83499999999999996.
    return Decimal(f"{value:.15g}")


def _digits(count: object, least: int = 0) -> int:
    if type(count) is not int or not least <= count <= MAX_DIGITS:
        raise Mistake(f"the number of digits must be from {least} to {MAX_DIGITS}, not {count!r}")
    return count


def _to_places(number: Decimal, places: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    if not number.is_finite():
        return number
    return number.quantize(Decimal(1).scaleb(-places), rounding, _EXACT)


def _to_figures(number: Decimal, figures: int) -> Decimal:
    if not number:
        return _to_places(number, figures - 1)
    rounded = _to_places(number, figures - 1 - number.adjusted())
    # Rounding 9.99 up adds a digit.
    return _to_places(rounded, figures - 1 - rounded.adjusted())


def _looks_typed(number: Decimal) -> bool:
    is_short = len(number.as_tuple().digits) <= _TYPED_DIGITS and number.adjusted() < 15
    return is_short and number == _to_places(number, _TYPED_PLACES)


def round_half_away(value: Any, precision: int = 0, method: str = "common") -> Any:
    modes = {"common": ROUND_HALF_UP, "ceil": "ROUND_CEILING", "floor": "ROUND_FLOOR"}
    if method not in modes:
        raise Mistake("round's method is common, ceil or floor")
    rounded = _to_places(_decimal(value), _digits(precision, -MAX_DIGITS), modes[method])
    return int(rounded) if isinstance(value, int) else _Rounded(rounded)


class NumberFormats:
    def __init__(self, decimal_mark: str, lang: str = "en") -> None:
        self.mark, self.lang = decimal_mark, lang
        self.filters: dict[str, Callable[..., Number]] = {
            "fixed": self.fixed,
            "sig": self.sig,
            "percent": self.percent,
            "signed": self.signed,
            "pvalue": self.pvalue,
            "thousands": self.thousands,
        }

    def fixed(self, value: Any, places: int = 2) -> Number:
        return self._number(_to_places(_decimal(value), _digits(places)))

    def sig(self, value: Any, figures: int = 3) -> Number:
        return self._number(_to_figures(_decimal(value), _digits(figures, 1)), powers=True)

    def percent(self, value: Any, places: int = 0) -> Number:
        return self._number(
            _to_places(_decimal(value).scaleb(2, _EXACT), _digits(places)), unit="%"
        )

    def signed(self, value: Any, places: int = 2) -> Number:
        return self._number(_to_places(_decimal(value), _digits(places)), signed=True)

    def pvalue(self, value: Any, places: int = 3, equals: bool = False) -> Number:
        """Never 0, and 1 only if it is. With `equals` it always starts with a relation."""
        number, least = _decimal(value), Decimal(1).scaleb(-_digits(places, 1))
        if not 0 <= number <= 1:
            raise Mistake(f"a p-value is between 0 and 1, and this is {self.short(value)}")
        relation = "=" if equals else ""
        if number < least:
            relation, number = "<", least
        elif 1 - least < number < 1:
            relation, number = ">", 1 - least
        digits = self._number(_to_places(number, places))
        if not relation:
            return digits
        shown = Number(f"{relation}\N{NO-BREAK SPACE}{digits}")
        shown.value, shown.tex, shown.is_term = value, f"{relation}{digits.tex}", True
        return shown

    def thousands(self, value: Any, places: int | None = None) -> Number:
        """It takes a number that another filter has formatted too."""
        if isinstance(value, Number) and places is None:
            digits = value
        else:
            digits = self.short(value) if places is None else self.fixed(value, places)

        def grouped(text: str, separator: str) -> str:
            def group(whole: re.Match[str]) -> str:
                return re.sub(r"(?<=\d)(?=(?:\d{3})+$)", lambda _: separator, whole[0])

            return re.sub("[0-9]+", group, text, count=1)

        shown = Number(grouped(digits, self._separator))
        in_tex = {",": "{,}", ".": ".", "’": r"\text{’}"}.get(self._separator, r"\,")
        shown.value, shown.is_term = digits.value, digits.is_term
        shown.tex = grouped(digits.tex, in_tex)
        return shown

    @cached_property
    def _separator(self) -> str:
        """The language's, or a thin space if that is unknown or is the decimal mark."""
        from babel import UnknownLocaleError, numbers  # Here, as few lessons need it.

        with suppress(ValueError, UnknownLocaleError):
            if (usual := numbers.get_group_symbol(self.lang.replace("-", "_"))) != self.mark:
                return usual
        return "\N{NARROW NO-BREAK SPACE}"

    def short(self, value: Any) -> Number:
        """With no filter: six significant digits, unless the number was typed or rounded."""
        number = _decimal(value)
        if isinstance(value, int):
            return self._number(number)
        if not isinstance(value, _Rounded) and not _looks_typed(number):
            whole_digits = number.adjusted() + 1 if number.adjusted() < 15 else 0
            number = _to_figures(number, max(_SHORT_DIGITS, whole_digits))
        return self._number(number.normalize(_EXACT), powers=True)

    def _number(
        self, number: Decimal, *, unit: str = "", signed: bool = False, powers: bool = False
    ) -> Number:
        size, power = number.copy_abs(), None
        if powers and size and not -7 < size.adjusted() < 15:
            size, power = size.scaleb(-size.adjusted(), _EXACT), size.adjusted()
        digits = f"{size:f}".replace(".", self.mark) if size.is_finite() else "∞"
        sign = MINUS if number < 0 else "+" if signed and number else ""
        scale = "" if power is None else " × 10" + str(power).translate(_SUPERSCRIPT)
        shown = Number(sign + digits + scale + unit)
        shown.value = float(number.scaleb(-2, _EXACT) if unit else number)
        shown.is_term = signed
        # A term needs its operator even when it is zero.
        tex = ("+" if signed and not sign else sign.replace(MINUS, "-")) + digits.replace(
            ",", "{,}"
        )
        tex += "" if power is None else rf"\times10^{{{power}}}"
        shown.tex = tex.replace("∞", r"\infty ") + unit.replace("%", r"\%")
        return shown
