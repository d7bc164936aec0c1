"""JSON as a Kubernetes API server spells it, which matters because it compares opaque `parameters` as bytes."""

import json
import re
from decimal import Decimal
from typing import Any

_ESCAPED = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}
_TEXT_OR_NUMBER = re.compile(r'"(?:[^"\\]|\\.)*+"|(-?\d[-+.e\d]*)')


def encode(data: Any) -> bytes:
    """Compact, with sorted keys, and with the server's escapes and numbers."""
    text = json.dumps(data, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    if '"parameters":' in text:  # Any other number is compared by value, and this pass is slow.
        text = _TEXT_OR_NUMBER.sub(lambda found: _number(found[1]) if found[1] else found[0], text)
    return text.translate(_ESCAPED).encode(errors="backslashreplace")


def _number(text: str) -> str:
    """What is no 64-bit integer is a float to the server. It has an exponent only if it is tiny or huge."""
    if text.lstrip("-").isdecimal() and -(2**63) <= int(text) < 2**63:
        return text
    value = float(text)
    return (without_exponent(value) or repr(value).replace("e-0", "e-")) if value else "0"


def without_exponent(value: float) -> str | None:
    """A float in plain digits, so that 1000.0 is 1000. None for zero, and for what is tiny or huge."""
    return format(Decimal(repr(value)).normalize(), "f") if 1e-6 <= abs(value) < 1e21 else None
