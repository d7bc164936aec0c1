"""The peak memory of a process whose `Cluster` holds a million running pods: python -m benchmarks.million [--pods N]

Each pod has a generated claim, which is allocated and reserved. The pods are of 1,000 workloads, each with its own
image.
"""

import argparse
import resource

from benchmarks.memory import new_cluster
from benchmarks.race import pod

WORKLOADS = 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pods", type=int, default=1_000_000)
    pods, cluster = parser.parse_args().pods, new_cluster()
    for n in range(pods):
        manifest = pod(n)
        manifest["spec"]["containers"][0]["image"] = f"example:{n * WORKLOADS // pods}"
        cluster.create(manifest)
    cluster.settle()
    for n in range(pods):
        if not cluster.schedule(f"pod-{n}", f"node-{n // 8}"):
            raise RuntimeError("a pod was not scheduled")
        cluster.start(f"pod-{n}")
    cluster.settle()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"{pods:,} pods: peak {peak / 2**30:.2f} GiB, {peak / pods:,.0f} bytes a pod")


if __name__ == "__main__":
    main()
