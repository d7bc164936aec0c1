"""A store that remembers every commit, and checks what must hold at every step."""

from collections import Counter

from dra_core import Pod, ResourceClaim
from tests.support.manifests import ANNOTATION

CLAIM_COUNT = "count/resourceclaims.resource.k8s.io"


class History:
    """Wraps a `Store`. `commits[n]` led from revision n to n + 1. The checks share no code with the controller."""

    def __init__(self, store):
        self.read, self.changes, self._commit = store.read, store.changes, store.commit
        self.commits, self.objects = [], {}
        self.squatted = set()  # The UIDs of owners for whom a stranger has held a name.

    def commit(self, changes, revision):
        if not self._commit(changes, revision):
            return False
        self.commits.append(dict(changes))
        before = {key: self.objects.get(key) for key in changes}
        _overlay(self.objects, changes)
        for key, new in changes.items():
            if key[0] == "ResourceClaim":
                self._check(before[key], new)
        return True

    def at(self, revision, kind):
        objects = {}
        for changes in self.commits[:revision]:
            _overlay(objects, changes)
        return {key: obj for key, obj in objects.items() if key[0] == kind}

    def of(self, cls):
        return [obj for obj in self.objects.values() if type(obj) is cls]

    def _check(self, old, new):
        for consumer in old.status.reserved_for if old else ():
            if self._is_live(consumer):
                assert new is not None, f"{old!r} went while {consumer.name} held it"
                assert consumer in new.status.reserved_for, f"{consumer.name} lost its reservation of {old!r}"
                assert new.status.allocation == old.status.allocation, f"{consumer.name} lost the devices of {old!r}"
        if new is not None:
            assert len(new.status.reserved_for) <= 256, f"{new!r} has too many consumers"
        if old is None and new is not None:
            self._check_created()

    def _check_created(self):
        claims = self.of(ResourceClaim)
        generated = Counter(
            (claim.metadata.controller.uid, claim.metadata.annotations[ANNOTATION])
            for claim in claims
            if claim.metadata.controller and claim.metadata.controller.uid not in self.squatted
        )
        assert all(count == 1 for count in generated.values()), f"an entry has two claims: {claims}"
        quota = self.objects.get(("ResourceQuota", "default", "q"))
        if quota is not None and CLAIM_COUNT in quota.status.hard:
            assert len(claims) <= quota.status.hard[CLAIM_COUNT], f"{len(claims)} claims were admitted beyond the quota"

    def _is_live(self, consumer):
        kind = {"pods": "Pod", "podgroups": "PodGroup"}.get(consumer.resource)
        holder = self.objects.get((kind, "default", consumer.name))
        if kind is None:
            return True
        if holder is None or holder.metadata.uid != consumer.uid:
            return False
        if not isinstance(holder, Pod):
            return True
        ended = holder.status.phase in ("Succeeded", "Failed")
        return not ended and not (holder.metadata.deletion_timestamp and not holder.spec.node_name)


def _overlay(objects, changes):
    for key, obj in changes.items():
        if obj is None:
            objects.pop(key, None)
        else:
            objects[key] = obj
