"""Small changes to valid data and text, drawn from values that tend to break parsers."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

LONG = 100_000
PIECES = [
    *"-+._/:=,{}[]#&*!|>'\"%@`\\ \t\r\n\0\x1b\x85\u2028\ufeff\ud800\udfff\U0001f600é²٣İ019aeEikm",
    *["Ki", "Ei", "e999", "e-999", "0x", "---\n", "- ", ": ", "? ", "<<: ", "&a ", "*a ", "{{", "\\u", "\\ud800"],
    *["!!binary ", "!!int ", "!!float ", "!!set ", "%TAG ! ", "null", "NaN", ".inf", "=true", "AllAlpha=true,"],
]
STRINGS = [
    *["", " ", ".", "..", "/", "a/b/c", "-", "A", "\0", "\ud800", "a\udc80", "²", "٣", "İ" * 60, "{0}%s"],
    *["a" * 63, "a" * 64, "a." * 126 + "a", "a" * LONG, "a-" * LONG + "!", "9" * 5000, " " * LONG + "x"],
    *["0", "-1", "1n", "1e1000", "-1e1000", "9" * 1050, "1e-1000", "8Ei", "0.5", "1.5Gi"],
    *["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2020-01-01T00:00:00Z", "2026-W01-1"],
    *["All", "Always", "Succeeded", "Running", "True", "Exists", "In", "NotIn", "PriorityClass", "BestEffort"],
    *["pods", "podgroups", "Pod", "PodGroup", "ResourceClaim", "ResourceSlice", "Namespace", "Job", "List", "v1"],
    *["hugepages-", "hugepages-0", "hugepages-1e999", "hugepages-2Mi", "requests.", "cpu", "example.com/gpu"],
    *["deviceclass.resource.kubernetes.io/", "resource.kubernetes.io/extended-resource-claim", "orphan"],
    *[f"resource.k8s.io/{version}" for version in ("v1", "v1beta1", "v1alpha3", "v1alpha2", "v9")],
]
NUMBERS = [0, -1, 1, 33, 2**31, 2**63 - 1, -(2**63), 2**64, 10**400, 10**5000, 0.5, 1e308, float("nan"), float("inf")]
DATES = [date(2026, 1, 1), datetime.max.replace(tzinfo=UTC), datetime.min.replace(tzinfo=timezone(timedelta(hours=9)))]
OTHERS = [None, True, False, [], {}, [None], [[]], [{}], {"": None}, [1], ["x"], b"\xff", {1}, Decimal("NaN"), *DATES]


def nested(depth, wrap):
    value = "leaf"
    for _ in range(depth):
        value = wrap(value)
    return value


def monster(random):
    """Deep, cyclic, or with the shared parts that YAML aliases give."""
    cycle = {}
    cycle["a"] = cycle["b"] = cycle
    wrap = random.choice([lambda value: [value], lambda value: {"a": value}])
    laughs = nested(40, lambda value: {"a": value, "b": value})
    return random.choices([nested(random.choice([90, 99, 101, 3000]), wrap), cycle, laughs], [20, 10, 1])[0]


def mutate_text(random, text):
    for _ in range(random.choice([1, 1, 2, 4])):
        start = random.randint(0, len(text))
        end = start + random.choice([0, 0, 1, 1, 5, 40])
        piece = random.choice([*random.choices(PIECES, k=4), "", text[start:end][:40] * 2])
        times = random.choices([1, 3, 120, 5000, LONG // (len(piece) or 1)], [80, 8, 6, 4, 2])[0]
        text = text[:start] + piece * times + (text[end:] if random.random() < 0.95 else "")
    return text


def places(value, path=()):
    """The path and the value of everything in `value`."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*path, key), item
        yield from places(item, (*path, key))


def mutate_data(random, data, donor):
    """`data` with a few values replaced, removed, renamed, repeated or taken from `donor`. Neither is changed."""
    grafts = random.choice([0, 0, 1, 1, 2])
    chosen = random.choices(list(places(data)) or [(("spec",), None)], k=0 if grafts == 1 else random.choice([1, 1, 2]))
    for path, old in sorted(chosen, key=lambda place: -len(place[0])):
        data = _edit(data, path, _change(random, old, donor))
    for _ in range(grafts):
        path, value = random.choice(list(places(donor)))
        data = _edit(data, path, _setting(_replacement(random, value, keep=0.3)))
    return data


def _change(random, old, donor):
    roll = random.random()
    if roll < 0.12:
        return lambda parent, key: parent.pop(key) if isinstance(parent, list) else parent.pop(key, None)
    if roll < 0.24:
        name = random.choice(STRINGS if random.random() < 0.8 else [*NUMBERS, None, True, (1,)])
        times = random.choice([1, 1, 40, 300])
        return lambda parent, _: (
            parent.extend([old] * times) if isinstance(parent, list) else parent.update({name: old})
        )
    new = random.choice(list(places(donor)))[1] if roll < 0.32 else _replacement(random, old)
    return _setting(new)


def _setting(new):
    return lambda parent, key: parent.__setitem__(key, new)


def _replacement(random, old, keep=0.0):
    """Mostly of the same type, so that it gets past the converter and reaches the rules."""
    if random.random() < keep:
        return old
    if isinstance(old, str) and random.random() < 0.75:
        return random.choice(STRINGS) if random.random() < 0.7 else mutate_text(random, old)
    if isinstance(old, int) and random.random() < 0.7:
        return random.choice(NUMBERS)
    return monster(random) if random.random() < 0.05 else random.choice(random.choice([STRINGS, NUMBERS, OTHERS]))


def _edit(value, path, change):
    """Copies only the containers along `path`, and makes the ones that are missing."""
    key, *rest = path
    if isinstance(key, int):
        copy = list(value) if isinstance(value, list) and value else [None]
        key = min(key, len(copy) - 1)
    else:
        copy = {key: None} | (value if isinstance(value, dict) else {})
    if rest:
        copy[key] = _edit(copy[key], rest, change)
    else:
        change(copy, key)
    return copy
