"""Metadata of any kind, valid and not."""

from tests.differential.draft import DRA, update
from tests.differential.outcomes import OWN

PROTECTION = "resource.kubernetes.io/delete-protection"
ENTRY_ANNOTATION = "resource.kubernetes.io/pod-claim-name"
OWNER_KINDS = ("Pod", "ResourceClaim", "ResourceClaimTemplate")
BAD_LABELS = ["", "Upper", "a_b", "-a", "a-", "a.b", "a" * 64, "é", "a\n"]
BAD_SUBDOMAINS = ["", "Upper", "a_b", "a..b", "a.", ".a", "a" * 254, "a/b"]
BAD_KEYS = ["", "a b", "/a", "a/", "a/b/c", "Upper.example/a", "a" * 64, "a" * 254 + "/b", "-a", "é"]


def labels(d):
    keys = ["app", "example.com/tier", "A_b.c", "a" * 63]
    values = ["x", "", "A_b.c", "b" * 63], ["a b", "-a", "b" * 64, "a/b"]
    return {d.value(keys, BAD_KEYS): d.value(*values) for _ in range(d.randint(1, 2))}


def annotations(d):
    return {d.value(["note", "Example.COM/Note"], BAD_KEYS): d.one("any text, é", "", "x")}


def finalizers(d):
    """`orphan` and `foregroundDeletion` choose a propagation that is not modelled, so they come only as a pair."""
    if d.chance(d.risk / 3):
        return ["orphan", "foregroundDeletion"]
    good = ["example.com/a", "example.com/b", "kubernetes", PROTECTION]
    return [d.value(good, ["plain", "Plain", *BAD_KEYS]) for _ in range(d.randint(0, 2))]


def owner(d, kind=None):
    kind = kind or d.choice(OWNER_KINDS)
    found = d.pick(kind, where=lambda item: item["metadata"]["name"] not in d.run.generated)
    name = found[0][1]["metadata"]["name"] if found else "gone"
    uid = f"$uid({kind}/{name})" if found and d.chance(0.85) else f"{OWN}-{kind}-{name[:9]}"
    reference = {"apiVersion": "v1" if kind == "Pod" else DRA, "kind": kind, "name": name, "uid": uid}
    reference |= d.one({}, {"controller": True}, {"controller": False}, {"blockOwnerDeletion": True})
    faults = [{field: ""} for field in ("apiVersion", "kind", "name", "uid")]
    faults += [{"apiVersion": "a/b/c"}, {"apiVersion": "apps/"}, {"apiVersion": "v1", "kind": "Event"}]
    return reference | d.value([{}], faults)


def owners(d):
    found = [owner(d) for _ in range(d.one(1, 1, 2, 3))]
    return d.value([found], [[*found, found[0]], [{**item, "controller": True} for item in found]])


def new_metadata(d, name):
    prefixes = ["Bad-", "a_-", "a.-", "-", "a.", "a..-", "x" * 253 + "-", "x" * 254, "a/b", "a%-", "."]
    return {
        "name": d.value([name], [name, name, *BAD_SUBDOMAINS, "..", "a%b"]),
        "generateName": d.value([None] * 8 + ["prefix-", "p"], prefixes) if d.chance(0.7) else None,
        "labels": d.maybe(0.3, labels(d)),
        "annotations": d.maybe(0.2, annotations(d)),
        "finalizers": d.maybe(0.25, finalizers(d)),
        "ownerReferences": d.maybe(0.15, owners(d)),
        "generation": d.maybe(0.15, d.value([0, 1, 7], [-1])),
        "deletionGracePeriodSeconds": d.maybe(0.03, 5),
        "deletionTimestamp": d.maybe(0.03, "2040-01-01T00:00:00Z"),
    }


def metadata_patch(d, subresource):
    """A status write stores a malformed `generateName`, for which upstream then refuses every other update."""
    changes = {
        "labels": d.one(None, labels(d), labels(d)),
        "annotations": d.one(None, annotations(d), annotations(d)),
        "finalizers": finalizers(d),
        "ownerReferences": d.one(None, owners(d)),
    }
    patch = {field: changes[field] for field in d.sample(list(changes), d.randint(1, 2))}
    of_the_server = [
        *({"generation": value} for value in (None, 9, -1)),
        *({"deletionGracePeriodSeconds": value} for value in (None, 0, 5)),
        *({"deletionTimestamp": value} for value in (None, "2040-01-01T00:00:00Z")),
        *({"creationTimestamp": value} for value in (None, "2020-01-01T00:00:00Z")),
        *({"uid": value} for value in (None, "another")),
        *({"resourceVersion": value} for value in (None, "999999999")),
        *({"generateName": value} for value in (None, "other-", "a/b", "other" if subresource else "Bad_")),
    ]
    return patch | (d.choice(of_the_server) if d.chance(0.4) else {})


def change_metadata(*kinds, subresources=(None,)):
    def move(d):
        for reference, stored in d.pick(*kinds):
            has_status = stored["kind"] in ("Pod", "ResourceClaim", "ResourceQuota")
            subresource = d.choice(subresources) if has_status else None
            yield update(reference, {"metadata": metadata_patch(d, subresource)}, subresource)

    return move
