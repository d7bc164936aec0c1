"""What a running pod with its claim takes in a `Cluster`, and whether anything is left after many lives.

python -m benchmarks.memory [--lives 1000000]
"""

import argparse
import gc
import resource
import sys
import tracemalloc

import dra_core
from benchmarks.lifecycle import end, start
from benchmarks.race import template

PODS = 20_000
BATCH = 1000


def new_cluster():
    cluster = dra_core.Cluster()
    cluster.create(template())
    return cluster


def bytes_per_pod():
    """All that the store, the log and the indexes hold, with each claim allocated and reserved."""
    start(new_cluster(), 10)
    tracemalloc.start()
    cluster = new_cluster()
    start(cluster, PODS)
    cluster.settle()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / PODS


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lives", type=int, default=1_000_000)
    batches, cluster = parser.parse_args().lives // BATCH, new_cluster()
    for batch in range(1, batches + 1):
        start(cluster, BATCH, first=batch * BATCH)
        end(cluster, BATCH, first=batch * BATCH)
        if batch % max(1, batches // 5) == 0:
            gc.collect()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{batch * BATCH:>9,} lives  {sys.getallocatedblocks():>9,} blocks  peak {peak:.1f} MiB", flush=True)
    print(f"a running pod with its claim: {bytes_per_pod():,.0f} bytes")


if __name__ == "__main__":
    main()
