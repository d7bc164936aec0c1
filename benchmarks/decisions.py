"""The time of single decisions of the pure core, on objects that are already read.

python -m benchmarks.decisions
"""

import timeit

import dra_core
from tests.support.manifests import ALLOCATION, GATES, pod, quota, settled, template


def main():
    cluster, manifest = settled(template(), quota(claims=10), pod("old", {"gpu": "t"})), pod("new", {"gpu": "t"})
    new, old, (claim,) = cluster.create(manifest), cluster.get("Pod", "old"), cluster.list("ResourceClaim")
    view = dra_core.Snapshot(cluster.dump())
    calls = {
        "from_manifest, a small pod": lambda: dra_core.from_manifest(manifest),
        "claim_name": lambda: dra_core.claim_name(old, "gpu"),
        "reconcile, a settled pod": lambda: dra_core.reconcile(old, view, GATES),
        "reconcile, a pod that needs a claim": lambda: dra_core.reconcile(new, view, GATES),
        "reserve": lambda: dra_core.reserve(old, view, GATES, {"gpu": ALLOCATION}),
        "quota_usage, a claim": lambda: dra_core.quota_usage(claim, view, GATES),
        "check_quota, a claim": lambda: dra_core.check_quota(claim, view, GATES),
        "drop_disabled_fields, a pod": lambda: dra_core.drop_disabled_fields(new, GATES),
    }
    for label, call in calls.items():
        print(f"{label:<38} {min(timeit.repeat(call, number=1000, repeat=7)) * 1000:5.1f} µs")


if __name__ == "__main__":
    main()
