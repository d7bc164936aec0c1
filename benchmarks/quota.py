"""What a write and a `settle` cost under a quota, as the namespace grows: python -m benchmarks.quota"""

import argparse
import statistics
import sys
import time
from itertools import count

from dra_core import Cluster, from_manifest
from tests.support.manifests import DEVICES, EXPLICIT, claim, device_class, pod, quota, release, template

GOAL = 1.5


class Namespace:
    """A namespace whose quota is full, and in which `waiting` pods want a device."""

    def __init__(self, claims, waiting):
        self.cluster, self.waiting, self.serial = Cluster(gates=release()), waiting, count()
        self.cluster.load(
            [device_class(), quota(hard={DEVICES: claims, EXPLICIT: claims}), template("one", devices={"gpu": 1})]
        )
        self.cluster.load(claim(f"c{index}", devices={"gpu": 1}) for index in range(claims))
        self.cluster.load(pod(f"p{index}", {"gpu": "one"}) for index in range(waiting))
        self.cluster.settle()
        self.claims = claims

    def turn_over(self):
        """Frees a device, which is then taken, and returns the seconds for each write with its `settle`."""
        index, cluster = next(self.serial), self.cluster
        taker = from_manifest(
            pod(f"late{index}", {"gpu": "one"}) if self.waiting else claim(f"late{index}", devices={"gpu": 1})
        )
        start = time.process_time()
        cluster.delete("ResourceClaim", f"c{index}")
        cluster.settle()
        cluster.create(taker)
        cluster.settle()
        return (time.process_time() - start) / 2

    def check(self):
        used = self.cluster.get("ResourceQuota", "q").status.used
        assert len(self.cluster.list("ResourceClaim")) == used[DEVICES] == used[EXPLICIT] == self.claims


def compare(sizes, waiting, rounds):
    """The mean and median cost at each size. The sizes take turns, so that a busy machine slows both alike."""
    namespaces = [Namespace(claims, waiting) for claims in sizes]
    costs = list(zip(*([each.turn_over() for each in namespaces] for _ in range(rounds)), strict=True))
    for each in namespaces:
        each.check()
    return [(statistics.mean(each), statistics.median(each)) for each in costs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--waiting", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=1000)
    options = parser.parse_args()
    if not 0 < options.rounds <= min(options.claims):
        parser.error("--rounds must be between 1 and the smaller number of claims")
    ratios = []
    for waiting in (0, options.waiting):
        results = compare(options.claims, waiting, options.rounds)
        for claims, (mean, median) in zip(options.claims, results, strict=True):
            cost = f"mean {mean * 1e6:.0f} us, median {median * 1e6:.0f} us"
            print(f"{claims:>8,} claims, {waiting:>6,} waiting pods: {cost}")
        ratios.append(results[1][1] / results[0][1])
        print(f"ratio of the medians: {ratios[-1]:.2f} (goal: at most {GOAL})")
    return int(max(ratios) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
