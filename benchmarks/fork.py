"""What `fork()`, one pod placed in the fork and its `settle()` cost, as the cluster grows: python -m benchmarks.fork

Every pod holds one GPU on a node with 8, and a last node is free. The pod is created in the fork, and `place` is given
no node, so it has to find that one.
"""

import statistics
import time

from dra_core import Cluster, testing

SIZES = (1000, 100_000)
FORKS = 200


def filled(pods):
    cluster = Cluster()
    cluster.load([testing.device_class(), testing.template("gpu")])
    for node in range(pods // 8 + 1):
        cluster.load(testing.gpu_node(f"node-{node:05}"))
    for n in range(pods):
        cluster.create(testing.pod(f"pod-{n}", templates={"gpu": "gpu"}))
    cluster.settle()
    if not all(cluster.place(f"pod-{n}", f"node-{n // 8:05}") for n in range(pods)):
        raise RuntimeError("a pod was not placed")
    cluster.settle()
    return cluster


def what_if(cluster):
    started = time.perf_counter()
    fork = cluster.fork()
    fork.create(testing.pod("one-more", templates={"gpu": "gpu"}))
    fork.settle()
    if not fork.place("one-more"):
        raise RuntimeError("the pod was not placed")
    fork.settle()
    return time.perf_counter() - started


def main():
    clusters = [filled(pods) for pods in SIZES]
    runs = [[what_if(cluster) for cluster in clusters] for _ in range(FORKS)]
    medians = [statistics.median(times) for times in zip(*runs, strict=True)]
    for pods, first, median in zip(SIZES, runs[0], medians, strict=True):
        print(f"{pods:>7,} pods: median {median * 1e3:.2f} ms, first {first * 1e3:.2f} ms")
    print(f"ratio {medians[1] / medians[0]:.2f}")


if __name__ == "__main__":
    main()
