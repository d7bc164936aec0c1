"""Telling a slip of the hand from a name that we simply do not know."""

from collections.abc import Iterable


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` is but for case, separators and one slip, or two in a long name."""
    plain = _plain(word)
    distance, best = min(((_distance(plain, _plain(name)), name) for name in known), default=(3, None))
    return best if distance <= (2 if len(plain) >= 14 else 1) else None


def _plain(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "").strip()


def _distance(a: str, b: str, budget: int = 3) -> int:
    """The insertions, deletions, changes and swaps that turn `a` into `b`, counted up to `budget`."""
    if a == b or not budget:
        return 0
    if abs(len(a) - len(b)) >= budget:
        return budget
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
    if a[:2] == b[:2][::-1]:
        rests.append((a[2:], b[2:]))
    return 1 + min(_distance(x, y, budget - 1) for x, y in rests)
