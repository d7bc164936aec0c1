"""Exact amounts, read and spelled as the API server reads and spells them."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NoReturn

from dra_core.model.native import native
from dra_core.model.server_json import without_exponent

Format = Literal["decimal", "binary", "exponent"]

NANO = 10**9
_MILLI = 10**6
_MAX_BINARY = (2**63 - 1) * NANO
_MAX_EXPONENT = 1000
_MAX_LENGTH = 1100
_MAX_NANOS = 10**1050 * NANO  # Every spelling of a size up to this one is short enough to be read again.

_POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_DECIMAL_SUFFIXES = {power: suffix for suffix, power in _POWERS_OF_TEN.items()}
_BINARY_SUFFIXES = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_KEPT_BINARY_DIGITS = {"Ki": 11, "Mi": 8, "Gi": 5, "Ti": 2}
_GRAMMAR = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?(.*)", re.DOTALL)
_EXPONENT = re.compile(r"[eE]([+-]?[0-9]+)")


class Quantity:
    """An exact amount of a resource, such as `500m` or `1.5Gi`.

    Quantities are immutable, hashable and ordered by their value, and compare with integers. A sum is
    spelled in the format of its left term. `str()` gives the server's spelling.

    Raises:
        ValueError: The text is no quantity, its exponent is beyond ±1000, or its value beyond ±1e1050.
    """

    __slots__ = ("_format", "_kept", "_nanos")
    _nanos: int
    _format: Format
    _kept: str | None

    def __new__(cls, value: "str | int | float | Decimal | Quantity" = 0) -> "Quantity":
        if isinstance(value, Quantity):
            return value
        value = native(value)
        if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
            raise ValueError(f"a quantity is a string or a number, not {type(value).__name__}")
        if isinstance(value, int) and abs(value) < 10**18:
            return _make(value * NANO, "decimal")
        if isinstance(value, float):
            value = without_exponent(value) or repr(value)
        if isinstance(value, int) and abs(value) * NANO > _MAX_NANOS:
            raise ValueError("a number beyond ±1e1050 is not a quantity")
        return _parse(str(value))

    @property
    def value(self) -> Fraction:
        """The exact number."""
        return Fraction(self._nanos, NANO)

    def __int__(self) -> int:
        return int(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __bool__(self) -> bool:
        return self._nanos != 0

    def __eq__(self, other: object) -> bool:
        nanos = _nanos_of(other)
        return NotImplemented if nanos is None else self._nanos == nanos

    def __lt__(self, other: "Quantity | int") -> bool:
        nanos = _nanos_of(other)
        return NotImplemented if nanos is None else self._nanos < nanos

    def __le__(self, other: "Quantity | int") -> bool:
        nanos = _nanos_of(other)
        return NotImplemented if nanos is None else self._nanos <= nanos

    def __gt__(self, other: "Quantity | int") -> bool:
        nanos = _nanos_of(other)
        return NotImplemented if nanos is None else self._nanos > nanos

    def __ge__(self, other: "Quantity | int") -> bool:
        nanos = _nanos_of(other)
        return NotImplemented if nanos is None else self._nanos >= nanos

    def __hash__(self) -> int:
        whole, rest = divmod(self._nanos, NANO)
        return hash(self._nanos if rest else whole)

    def __add__(self, other: "Quantity | int") -> "Quantity":
        nanos = _nanos_of(other)
        if nanos is None:
            return NotImplemented
        return _make(self._nanos + nanos, (self if self._nanos else Quantity(other))._format)

    def __radd__(self, other: int) -> "Quantity":
        return Quantity(other) + self if isinstance(native(other), int) else NotImplemented

    def __sub__(self, other: "Quantity | int") -> "Quantity":
        return self + -native(other) if _nanos_of(other) is not None else NotImplemented

    def __rsub__(self, other: int) -> "Quantity":
        return Quantity(other) - self if isinstance(native(other), int) else NotImplemented

    def __neg__(self) -> "Quantity":
        return _make(-self._nanos, self._format)

    def __mul__(self, times: int) -> "Quantity":
        times = native(times)
        return _make(self._nanos * times, self._format) if isinstance(times, int) else NotImplemented

    __rmul__ = __mul__

    def __str__(self) -> str:
        return self._kept or _spell(self._nanos, self._format)

    def __repr__(self) -> str:
        return f"Quantity({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _make, (self._nanos, self._format, self._kept)

    def __setattr__(self, *_: object) -> NoReturn:
        raise AttributeError("a Quantity is immutable")

    __delattr__ = __setattr__


def _make(nanos: int, form: Format, kept: str | None = None) -> Quantity:
    quantity = object.__new__(Quantity)
    object.__setattr__(quantity, "_nanos", nanos)
    object.__setattr__(quantity, "_format", form)
    object.__setattr__(quantity, "_kept", kept)
    return quantity


def _nanos_of(value: object) -> int | None:
    if isinstance(value, Quantity):
        return value._nanos
    value = native(value)
    return value * NANO if isinstance(value, int) else None


def as_stored(quantity: Quantity) -> Quantity:
    """The quantity after a trip through storage, which keeps only its text: `1.5Ki` is the decimal `1536` there."""
    nanos, form = quantity._nanos, quantity._format
    if 0 < nanos < 10**21 * NANO and (form == "decimal" or (form == "binary" and nanos % (1024 * NANO) == 0)):
        return quantity
    text = str(quantity)
    form = "binary" if text[-1] == "i" else "exponent" if _EXPONENT.search(text) else "decimal"
    return quantity if form == quantity._format else _make(nanos, form, quantity._kept)


def to_nanos(quantity: Quantity) -> tuple[int, Format]:
    """The number in units of `1n`, and the format: the parts that a running total keeps."""
    return quantity._nanos, quantity._format


def from_nanos(nanos: int, form: Format) -> Quantity:
    """A total as it is stored. It stops at the largest quantity that can be read, which no limit exceeds."""
    return as_stored(_make(min(nanos, _MAX_NANOS), form))


def rounded_to_milli(quantity: Quantity) -> Quantity:
    """Rounded away from zero to a multiple of `1m`, as resource lists are. The same object if it already is one."""
    nanos = quantity._nanos
    if nanos % _MILLI == 0:
        return quantity
    size = -(-abs(nanos) // _MILLI) * _MILLI
    return _make(size if nanos > 0 else -size, quantity._format)


def _parse(given: str) -> Quantity:
    text = given.strip()
    match = _GRAMMAR.fullmatch(text)
    if not text or not match or len(text) > _MAX_LENGTH:
        raise _malformed(given, "it is too long" if text else "it is empty")
    sign, whole, fraction, suffix = match.groups("")
    form, power = _read_suffix(given, suffix)
    if not whole and not fraction and (suffix in ("Pi", "Ei") or power < -9):
        raise _malformed(given, "it has no digits")

    scale = Fraction(1024 if form == "binary" else 10) ** power
    nanos = -(-int(whole + fraction or "0") * NANO * scale.numerator // (10 ** len(fraction) * scale.denominator))
    kept = text if _is_echoed(whole.lstrip("0"), fraction, suffix, form, power) else None
    if form == "binary":
        nanos = min(nanos, _MAX_BINARY)
        form = "decimal" if 0 < nanos < NANO else form
    if nanos > _MAX_NANOS:
        raise _malformed(given, "it is beyond ±1e1050")
    return _make(-nanos if sign == "-" else nanos, form, kept)


def _read_suffix(given: str, suffix: str) -> tuple[Format, int]:
    if suffix in _POWERS_OF_TEN:
        return "decimal", _POWERS_OF_TEN[suffix]
    if suffix in _BINARY_SUFFIXES:
        return "binary", _BINARY_SUFFIXES.index(suffix)
    if exponent := _EXPONENT.fullmatch(suffix):
        if abs(int(exponent[1])) > _MAX_EXPONENT:
            raise _malformed(given, f"the exponent is beyond ±{_MAX_EXPONENT}")
        return "exponent", int(exponent[1])
    raise _malformed(given, _hint(given.strip().removesuffix(suffix), suffix))


def _hint(number: str, suffix: str) -> str:
    unit = re.fullmatch(r" *([kmgtpe])(i?)b?", suffix, re.IGNORECASE | re.ASCII)
    if not unit or not number or len(number) > 30:
        return "expected a number and at most one suffix: n u m k M G T P E, Ki Mi Gi Ti Pi Ei, or an exponent"
    letter = unit[1].upper()
    decimal, binary = number + letter.replace("K", "k"), f"{number}{letter}i"
    if unit[2]:
        return f'did you mean "{binary}"?'
    if suffix.strip() == "m":
        return f'did you mean "{number}m"?'
    return f'did you mean "{decimal}" (powers of 1000) or "{binary}" (powers of 1024)?'


def _malformed(text: str, cause: str) -> ValueError:
    return ValueError(f"{text[:60]!r} is not a quantity: {cause}")


def _is_echoed(whole: str, fraction: str, suffix: str, form: Format, power: int) -> bool:
    """Whether the server takes this spelling for canonical and keeps it, as it does `+1`, `007` and `1.500`."""
    if not whole:
        return False
    if form == "binary":
        return not fraction and int(whole) % 8 != 0 and len(whole) <= _KEPT_BINARY_DIGITS.get(suffix, 0)
    digits, power = whole + fraction, power - len(fraction)
    return len(digits) <= 18 and not digits.endswith("000") and power % 3 == 0 and power >= -9


def _spell(nanos: int, form: Format) -> str:
    if not nanos:
        return "0"
    if form == "binary" and nanos % NANO == 0 and abs(nanos) >= 1024 * NANO:
        number, step = nanos // NANO, 0
        while number % 1024 == 0 and step < len(_BINARY_SUFFIXES) - 1:
            number, step = number // 1024, step + 1
        return f"{number}{_BINARY_SUFFIXES[step]}"
    number, power = nanos, -9
    while number % 1000 == 0 and power + 3 <= _MAX_EXPONENT:
        number, power = number // 1000, power + 3
    if power and (form == "exponent" or power not in _DECIMAL_SUFFIXES):
        return f"{number}e{power}"
    return f"{number}{_DECIMAL_SUFFIXES[power]}"
