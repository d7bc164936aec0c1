"""Specs and statuses of claims, valid and not."""

from tests.differential.draft import present
from tests.differential.metadata import BAD_LABELS, BAD_SUBDOMAINS

_DRIVERS = ["gpu.example.com", "GPU.Example.com", "d" * 63], ["", "a_b", "d" * 64, "a.", "a/b"]
_ATTRIBUTES = (
    ["example.com/numa", "Example.com/_a1", "example.com/" + "a" * 32],
    ["", "numa", "example.com/1a", "example.com/a-b", "example.com/" + "a" * 33, "/a", "a/", "a/b/c", "d" * 64 + "/a"],
)


def several(d, make, usual, most):
    """Now and then as many as are allowed, or one more. Faults among the items stay about as frequent."""
    count = d.one(most, most + 1, most + 1) if d.chance(d.risk / 3) else d.choice(usual)
    risk, d.risk = d.risk, d.risk / (10 if count > 8 else 1)
    items = [make(i) for i in range(count)]
    d.risk = risk
    return items


def selectors(d):
    """Only expressions that compile, since the library compiles none."""
    bad = [{}, {"cel": {}}, {"cel": {"expression": "true" + " " * 10237}}]
    return several(d, lambda _: d.value([{"cel": {"expression": "true"}}], bad), (0, 0, 0, 0, 1), 32) or None


def ask(d):
    good = [{}, {}, {"count": 2}, {"count": 0}, {"allocationMode": "All"}, {"allocationMode": "ExactCount"}]
    bad = [{"count": -1}, {"allocationMode": "All", "count": 1}, {"allocationMode": "All", "count": -1}]
    bad += [{"allocationMode": "Some"}, {"allocationMode": "Some", "count": -1}]
    name = d.value(["gpu", "nic.example.com"], BAD_SUBDOMAINS)
    return {"deviceClassName": name, "selectors": selectors(d), **d.value(good, bad)}


def request(d, i):
    def alternative(j):
        return {"name": d.value([f"s{j}"], ["s0", *BAD_LABELS]), **ask(d)}

    forms = {
        "exactly": lambda: {**ask(d), "adminAccess": d.maybe(0.15, d.chance(0.8))},
        "firstAvailable": lambda: several(d, alternative, (1, 2), 8),
    }
    chosen = d.value([["exactly"], ["exactly"], ["exactly"], ["firstAvailable"]], [[], list(forms), ["exactly"]])
    return {"name": d.value([f"r{i}"], ["r0", "r0", *BAD_LABELS]), **{form: forms[form]() for form in chosen}}


def references(requests):
    names = [each["name"] for each in requests]
    return names + [f"{each['name']}/{sub['name']}" for each in requests for sub in each.get("firstAvailable") or ()]


def reference(d, known):
    return d.value(known or ["r0"], ["", "absent", "r0/absent", "r0/s0/x", "Bad", "r0/", "/s0", "r0"])


def _some_references(d, known):
    if d.chance(d.risk):
        return several(d, lambda _: reference(d, known), (1, 2), 32)
    return d.subset(known, 2)


def opaque(d):
    parameters = d.value([{"a": 1}, {"k": {"n": [1, "é"]}}, {}], [None, [1], "text", 3, {"a": "x" * 10240}])
    return d.value([{"driver": d.value(*_DRIVERS), "parameters": parameters}], [None])


def spec(d):
    requests = several(d, lambda i: request(d, i), (0, 1, 1, 1, 1, 2, 3), 32)
    known = references(requests)

    def constraint(_):
        return {"requests": _some_references(d, known), "matchAttribute": d.value([d.value(*_ATTRIBUTES)], [None])}

    def config(_):
        return {"requests": _some_references(d, known), "opaque": opaque(d)}

    lists = {"constraints": several(d, constraint, (0, 0, 1), 32), "config": several(d, config, (0, 0, 1), 32)}
    return present({"devices": {"requests": requests, **{key: items or None for key, items in lists.items()}}})


def device(d, i):
    pools = ["pool", "a.b/c"], ["", "Pool", "a//b", "/a", "a/" * 127 + "a"]
    return {"driver": d.value(*_DRIVERS), "pool": d.value(*pools), "device": d.value([f"dev-{i}"], BAD_LABELS)}


def allocation(d, claim):
    known = references(claim["spec"].get("devices", {}).get("requests", ()))

    def result(i):
        return {"request": reference(d, known), **device(d, i), "adminAccess": d.maybe(0.1, d.chance(0.8))}

    return present({"devices": {"results": several(d, result, (1, 1, 2) if known else (0,), 32)}})


def device_statuses(d, allocated):
    results = (allocated or {}).get("devices", {}).get("results", ())
    known = [{key: result[key] for key in ("driver", "pool", "device")} for result in results]
    reported = [{**item, **d.one({}, {"data": {"ready": True}})} for item in d.subset(known, 2) or known[:1]]
    return reported + d.value([[]], [reported[:1], [device(d, 9)], [device(d, 9)] * 2])
