"""Time and peak memory of `dra-core plan` on a dump, at several sizes.

    python -m benchmarks.plan [--pods 15000 150000] [--format json] [--output text]

Each pod of the dump is running, and holds one generated claim. One in a thousand has finished, so there is work to do.
"""

import argparse
import json
import os
import sys
import tempfile
import textwrap
import time
from pathlib import Path

PODS_PER_NAMESPACE = 1500
STAMP = "2026-01-01T00:00:00Z"


def pod_and_claim(number):
    name, namespace, uid = f"train-{number}", f"team-{number // PODS_PER_NAMESPACE}", f"pod-{number:032}"
    common = {"namespace": namespace, "resourceVersion": str(number + 1), "creationTimestamp": STAMP}
    job = {"apiVersion": "batch/v1", "kind": "Job", "name": f"job-{number // 100}", "uid": f"job-{number // 100}"}
    resources = {"requests": {"cpu": "4", "memory": "16Gi"}, "claims": [{"name": "gpu"}]}
    yield {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "uid": uid, **common, "ownerReferences": [{**job, "controller": True}]},
        "spec": {
            "nodeName": f"node-{number // 8}",
            "resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": "gpu"}],
            "containers": [{"name": "train", "image": "example.com/train:1", "args": ["go"], "resources": resources}],
            "dnsPolicy": "ClusterFirst",
        },
        "status": {
            "phase": "Running" if number % 1000 else "Succeeded",
            "conditions": [{"type": "PodScheduled", "status": "True", "lastTransitionTime": STAMP}],
            "resourceClaimStatuses": [{"name": "gpu", "resourceClaimName": f"{name}-gpu-bcdfg"}],
        },
    }
    device = {"request": "gpu", "driver": "gpu.example.com", "pool": f"node-{number // 8}", "device": "gpu-0"}
    yield {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "ResourceClaim",
        "metadata": {
            "name": f"{name}-gpu-bcdfg",
            "uid": f"claim-{number:030}",
            **common,
            "annotations": {"resource.kubernetes.io/pod-claim-name": "gpu"},
            "finalizers": ["resource.kubernetes.io/delete-protection"],
            "ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": name, "uid": uid, "controller": True}],
        },
        "spec": {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu.example.com"}}]}},
        "status": {
            "allocation": {"devices": {"results": [device]}},
            "reservedFor": [{"resource": "pods", "name": name, "uid": uid}],
        },
    }


def write_dump(path, pods, form):
    """Laid out as kubectl prints a List."""
    items = (item for number in range(pods) for item in pod_and_claim(number))
    with path.open("w") as file:
        if form == "yaml":
            import yaml

            file.write("apiVersion: v1\nitems:\n")
            file.writelines(yaml.dump([item], Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper)) for item in items)
            file.write("kind: List\n")
            return
        file.write('{\n    "apiVersion": "v1",\n    "items": [')
        for index, item in enumerate(items):
            file.write(("," if index else "") + "\n" + textwrap.indent(json.dumps(item, indent=4), " " * 8))
        file.write('\n    ],\n    "kind": "List"\n}\n')


def measure(path, output):
    """Wall seconds, CPU seconds and peak MiB of one run in a process of its own."""
    command = [sys.executable, "-m", "dra_core.cli", "plan", str(path), "-o", output]
    discard = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ, file_actions=discard), 0)
    if status:
        sys.exit(f"dra-core plan ended with status {os.waitstatus_to_exitcode(status)}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pods", type=int, nargs="+", default=[15_000, 150_000])
    parser.add_argument("--format", choices=("json", "yaml"), default="json")
    parser.add_argument("--output", choices=("text", "json", "yaml"), default="text")
    args = parser.parse_args()
    print(f"{'pods':>8} {'file MiB':>9} {'wall s':>7} {'CPU s':>7} {'peak MiB':>9} {'CPU us/pod':>11} {'KiB/pod':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"dump.{args.format}")
        for pods in args.pods:
            write_dump(path, pods, args.format)
            wall, cpu, peak = measure(path, args.output)
            totals = f"{pods:8} {path.stat().st_size / 2**20:9.0f} {wall:7.1f} {cpu:7.1f} {peak:9.0f}"
            print(f"{totals} {cpu / pods * 1e6:11.0f} {peak / pods * 1024:8.1f}", flush=True)


if __name__ == "__main__":
    main()
