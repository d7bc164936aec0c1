"""A sequence under construction: random choices, and a `Cluster` that says which objects exist so far."""

import json
import random

import dra_core
from tests.differential.outcomes import ComparedRun
from tests.support.scenario import LibraryTarget

VERSION = "1.34.3"
DRA = "resource.k8s.io/v1"
ADMIN_LABEL = "resource.kubernetes.io/admin-access"
OBSERVED = [
    "spec",
    "status",
    *(f"metadata.{field}" for field in ("labels", "annotations", "finalizers", "ownerReferences", "generateName")),
    "metadata.generation",
    "metadata.deletionGracePeriodSeconds",
]


class Draft(random.Random):
    """A move is a function of the draft that yields steps. It may yield none, if there is nothing to act on."""

    def begin(self, name, gates=None):
        labels = {ADMIN_LABEL: self.one("true", "true", "true", "True")} if self.chance(0.7) else {}
        self.case = {"name": name, "source": "recorded", "kubernetes": VERSION, "gates": gates or {}}
        self.case |= {"namespaceLabels": labels, "steps": []}
        self.risk = 0.0
        self._replay([])

    @property
    def cluster(self):
        return self.run.target.cluster

    def play(self, moves, count, allowed=lambda draft, outcomes: True):
        """Makes `count` moves from a table of weights, and takes back each that is not `allowed`."""
        for move in self.choices(list(moves), list(moves.values()), k=count):
            self.risk = self.one(0, 0, 0, 0.04, 0.12, 0.3)
            kept, seen = list(self.case["steps"]), len(self.run.outcomes)
            for step in move(self):
                self.add(step)
            if len(self.run.outcomes) > seen and not allowed(self, self.run.outcomes[seen:]):
                self._replay(kept)

    def add(self, step):
        self.case["steps"].append(step)
        self.run.target.set_gates(step["gates"]) if "gates" in step else self.run.step(step)

    def _replay(self, steps):
        self.case["steps"] = []
        self.run = ComparedRun(self.case, LibraryTarget(VERSION, self.case["gates"]))
        for step in steps:
            self.add(step)

    def chance(self, probability):
        return self.random() < probability

    def one(self, *options):
        return self.choice(options)

    def value(self, good, bad):
        """Mostly one of `good`. How often it is one of `bad` differs from move to move."""
        return self.choice(bad if self.chance(self.risk) else good)

    def maybe(self, probability, value):
        return value if self.chance(probability) else None

    def subset(self, items, most):
        return self.sample(list(items), self.randint(0, min(most, len(items))))

    def fresh(self, kind, names):
        """Mostly a name that is free."""
        taken = {item["metadata"]["name"] for item in self.stored(kind)}
        free = [name for name in names if name not in taken]
        return self.choice(free if free and self.chance(0.95) else names)

    def stored(self, kind):
        namespace = None if kind == "DeviceClass" else self.run.target.namespace
        return [dra_core.to_manifest(item) for item in self.cluster.list(kind, namespace=namespace)]

    def pick(self, *kinds, where=lambda manifest: True):
        """At most one stored object that a step can name, as `(Kind/name, manifest)`."""
        found = [(self.reference(item), item) for kind in kinds for item in self.stored(kind) if where(item)]
        found = [pair for pair in found if pair[0]]
        return [self.choice(found)] if found else []

    def reference(self, manifest):
        """A generated name differs between servers, so a step reaches it through a pod's status, or not at all."""
        kind, name = manifest["kind"], manifest["metadata"]["name"]
        if name not in self.run.generated:
            return f"{kind}/{name}"
        for pod in self.stored("Pod"):
            for status in pod["status"].get("resourceClaimStatuses", ()):
                if status.get("resourceClaimName") == name:
                    return f"{kind}/$claim(Pod/{pod['metadata']['name']}/{status['name']})"
        return None

    def symbolic(self, value):
        """A stored value with `$uid(...)` in place of each UID, so that a step can send it again."""
        text = json.dumps(value)
        for name, uids in self.run.uids.items():
            for nth, uid in enumerate(uids, 1):
                text = text.replace(uid, f"$uid({name}#{nth})")
        return json.loads(text)


def present(value):
    """Without the keys whose value is None."""
    if isinstance(value, dict):
        return {key: present(item) for key, item in value.items() if item is not None}
    return [present(item) for item in value] if isinstance(value, list) else value


def create(kind, metadata, spec, api_version=None, **rest):
    version = api_version or ("v1" if kind in ("Pod", "ResourceQuota") else DRA)
    manifest = {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec, **rest}
    return {"create": present(manifest), "observe": OBSERVED}


def update(reference, patch, subresource=None):
    return {"update": reference, **present({"subresource": subresource}), "patch": patch, "observe": OBSERVED}


def delete(reference, grace=None):
    """The delete, and a look at what it left."""
    yield present({"delete": reference, "grace": grace})
    yield {"get": reference, "observe": OBSERVED}
