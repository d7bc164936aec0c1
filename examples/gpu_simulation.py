"""A day in a GPU cluster, with SimPy for time and dra-core for the control plane.

Two teams share 64 GPUs, each under a quota. In the morning one of them starts a training job whose
1,000 pods share a single claim through a PodGroup.

    python examples/gpu_simulation.py [picture.png]    # needs simpy and matplotlib
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean, median

import simpy

import dra_core
from dra_core import testing

HOUR = 3600
GPUS = 64
QUOTAS = {"research": 48, "product": 32}
SIZES = (1, 2, 4, 8)
TRAINING_GPUS, TRAINING_PODS = 24, 1000
GATES = dra_core.FeatureGates.for_version("1.37", {"GenericWorkload": True, "DRAWorkloadResourceClaims": True})


@dataclass(eq=False)
class Job:
    name: str
    team: str
    pods: list[str]
    started: simpy.Event

    @property
    def label(self):
        return "training" if len(self.pods) > 1 else self.team


@dataclass
class Sample:
    time: float
    gpus: Counter  # By holder.
    waiting: dict[Job, str]  # For what: "quota" or "devices".


class Simulation:
    def __init__(self, seed=1):
        self.env, self.dice = simpy.Environment(), random.Random(seed)
        self.cluster = dra_core.Cluster(gates=GATES, clock=lambda: self.env.now)
        self.cluster.subscribe(self.track_devices)
        self.holders = dict.fromkeys(f"gpu-{number}" for number in range(GPUS))  # Who holds each GPU, if anyone.
        self.jobs, self.queue, self.samples, self.shared_claim = [], [], [], None
        for team, devices in QUOTAS.items():
            self.cluster.create(testing.quota("gpus", devices=devices, namespace=team))
            for size in (*SIZES, TRAINING_GPUS):
                self.cluster.create(testing.template(f"gpu-x{size}", count=size, namespace=team))
        self.step()

    def run(self):
        self.env.process(self.arrivals("research", per_hour=lambda hour: 6))
        self.env.process(self.arrivals("product", per_hour=lambda hour: 10 if 8 <= hour < 18 else 4))
        self.env.process(self.training(at=9 * HOUR))
        self.env.run()
        testing.check_invariants(self.cluster)
        return self

    # The users.

    def arrivals(self, team, per_hour):
        while True:
            yield self.env.timeout(self.dice.expovariate(per_hour(self.env.now / HOUR) / HOUR))
            if self.env.now > 24 * HOUR:
                return
            size, seconds = self.dice.choices(SIZES, (3, 3, 3, 1))[0], self.dice.uniform(0.5, 1.5) * HOUR
            self.env.process(self.job(team, size, seconds))

    def training(self, at):
        yield self.env.timeout(at)
        yield from self.job("research", TRAINING_GPUS, 6 * HOUR, pods=TRAINING_PODS)

    def job(self, team, gpus, seconds, pods=1):
        name, entries = f"job-{len(self.jobs):04}", {"gpu": f"gpu-x{gpus}"}
        job = Job(name, team, [f"{name}-{number}" for number in range(pods)], self.env.event())
        group = name if pods > 1 else None
        if group:
            self.cluster.create(testing.group(group, templates=entries, namespace=team))
        for pod in job.pods:
            self.cluster.create(testing.pod(pod, templates=entries, group=group, namespace=team))
        self.jobs.append(job)
        self.queue.append(job)
        self.step()

        yield job.started
        yield self.env.timeout(seconds)

        if group:
            first = self.cluster.get(dra_core.Pod, job.pods[0], team)
            self.shared_claim = self.cluster.get(dra_core.ResourceClaim, dra_core.claim_name(first, "gpu"), team)
            self.cluster.delete(dra_core.PodGroup, group, team)
        for pod in job.pods:
            self.cluster.finish(pod, team)
            self.cluster.delete(dra_core.Pod, pod, team)
        self.step()

    # The scheduler. dra-core decides about claims and quota; the order of jobs and the choice of devices are ours.

    def step(self):
        """First come, first served, among the jobs that their quota lets through."""
        self.cluster.settle()
        waiting = {}
        for job in self.queue:
            if self.cluster.explain(dra_core.Pod, job.pods[0], job.team):
                waiting[job] = "quota"
            elif "devices" in waiting.values() or not self.place(job):
                waiting[job] = "devices"
            else:
                job.started.succeed()
        self.queue = list(waiting)
        self.samples.append(Sample(self.env.now, Counter(self.holders.values()), waiting))

    def place(self, job):
        """Only a job's first pod can fail: once the claim is allocated, the others join its reservation."""
        return all(
            self.cluster.schedule(pod, f"node-{number % 100}", job.team, allocate=self.allocate)
            for number, pod in enumerate(job.pods)
        )

    def allocate(self, claim, node):
        """The GPUs are on a fabric, so any node reaches any of them."""
        [request] = claim.spec.devices.requests
        free = [gpu for gpu, holder in self.holders.items() if holder is None]
        if len(free) < request.exactly.count:
            return None
        result = {"request": request.name, "driver": "gpu.example.com", "pool": "fabric"}
        return {"devices": {"results": [result | {"device": gpu} for gpu in free[: request.exactly.count]]}}

    def track_devices(self, change):
        """A GPU is taken when an allocation is stored, not when `allocate` offers it."""
        for claim, holds in ((change.old, False), (change.new, True)):
            if isinstance(claim, dra_core.ResourceClaim) and claim.status.allocation:
                holder = "training" if claim.metadata.controller.kind == "PodGroup" else claim.metadata.namespace
                for result in claim.status.allocation.devices.results:
                    self.holders[result.device] = holder if holds else None


def report(simulation):
    minutes, busy = defaultdict(Counter), 0
    for now, later in pairwise(simulation.samples):
        busy += (GPUS - now.gpus[None]) * (later.time - now.time)
        for job, cause in now.waiting.items():
            minutes[job][cause] += (later.time - now.time) / 60
    print(
        f"{'minutes waited':<14} {'jobs':>5} {'median':>7} {'mean':>7} {'longest':>8} {'for quota':>10} {'for GPUs':>9}"
    )
    for label in (*QUOTAS, "training"):
        jobs = [job for job in simulation.jobs if job.label == label]
        waits = [minutes[job].total() for job in jobs]
        quota, devices = (mean(minutes[job][cause] for job in jobs) for cause in ("quota", "devices"))
        times = f"{median(waits):7.1f} {mean(waits):7.1f} {max(waits):8.1f} {quota:10.1f} {devices:9.1f}"
        print(f"{label:<14} {len(jobs):5} {times}")
    seconds, status = simulation.env.now, simulation.shared_claim.status
    print(f"\nThe GPUs were {busy / GPUS / seconds:.0%} busy over {seconds / HOUR:.1f} hours.")
    devices, reservations = len(status.allocation.devices.results), len(status.reserved_for)
    print(f"{TRAINING_PODS:,} training pods shared one claim of {devices} GPUs, with {reservations} reservation.")


def draw(simulation, path):
    from matplotlib.figure import Figure

    samples = simulation.samples
    hours = [sample.time / HOUR for sample in samples]
    figure = Figure(figsize=(9, 5.4), layout="constrained")
    used, waiting = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    holders = {
        "training": (f"research: one job of {TRAINING_PODS:,} pods", "#1f4e79"),
        "research": ("research: other jobs", "#7fb2dd"),
        "product": ("product", "#f0a64a"),
    }
    causes = {"quota": ("for quota", "#8a6bb1"), "devices": ("for free GPUs", "#9aa3ab")}
    for axes, title, series, counts in (
        (used, "GPUs in use", holders, [sample.gpus for sample in samples]),
        (waiting, "Jobs waiting", causes, [Counter(sample.waiting.values()) for sample in samples]),
    ):
        labels, colours = zip(*series.values(), strict=True)
        layers = [[count[name] for count in counts] for name in series]
        axes.stackplot(hours, layers, labels=labels, colors=colours, step="post", linewidth=0)
        axes.set_title(title, loc="left", fontweight="bold")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, borderaxespad=0)
        axes.spines[["top", "right"]].set_visible(False)
    for level, text in ((GPUS, f"all {GPUS} GPUs"), (QUOTAS["research"], "research's quota")):
        used.axhline(level, color="#444444", linestyle="--", linewidth=0.8)
        used.text(0.2, level + 1, text, color="#444444")
    used.set(ylim=(0, GPUS + 6), yticks=range(0, GPUS + 1, 16))
    waiting.set(xlabel="hour", xlim=(0, hours[-1]), xticks=range(0, int(hours[-1]) + 1, 4))
    waiting.locator_params(axis="y", integer=True, nbins=4)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    simulation = Simulation().run()
    report(simulation)
    picture = sys.argv[1] if len(sys.argv) > 1 else "gpu_simulation.png"
    draw(simulation, picture)
    print(f"Drew {picture}.")
