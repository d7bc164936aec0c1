"""Playing the input on an embedded cluster, and keeping what came of it. `plan` and `quota` show the result."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from dra_core.cluster.cluster import Cluster
from dra_core.core.claims.extended import extended_resource_claim
from dra_core.core.gates.drop import Dropped, drop_disabled_fields
from dra_core.core.plan import Blocked
from dra_core.core.workloads.spec import SPEC_PATHS
from dra_core.errors import ApiError
from dra_core.model.frozen import FrozenDict
from dra_core.model.meta import Key, Object, describe_key, with_metadata
from dra_core.model.pod import Pod
from dra_core.model.quota import ResourceQuota
from dra_core.model.registry import BUILT_IN
from dra_core.simulation import advice, expansion, partial
from dra_core.simulation.advice import counted, warn
from dra_core.simulation.inputs import Inputs
from dra_core.simulation.usage import Tally

_NODE = "invented-node"

_FIRST = ("Namespace", "DeviceClass", "ResourceQuota")
_THEN = ("ResourceSlice", "ResourceClaimTemplate", "ResourceClaim", "Workload", "PodGroup", "PodTemplate", "Pod")
_RANKS = {kind: rank for rank, kind in enumerate((*_FIRST, *_THEN, *SPEC_PATHS))}
_CAN_WAIT = ("Pod", "PodGroup", "ResourceClaim")


Progress = Callable[[str, Sequence[Any]], Iterable[Any]]
"""Takes the name of a step and its items, and passes the items on."""


class Simulation:
    """The input, settled.

    Attributes:
        objects: Everything that exists in the end, by key and in that order. Stand-ins are not among them.
        before: The objects of the dump or the cluster, as they were.
        claims_to_come: The pods for whose extended resources the scheduler has yet to make a claim.
        notes: What the reader should know to understand the result.
    """

    def __init__(self, inputs: Inputs, progress: Progress = lambda _, items: items, *, schedule: bool = False) -> None:
        expansion.check_size(inputs.new)
        for message in advice.version_warnings((*inputs.existing, *inputs.new), inputs.gates):
            warn(message)
        self.gates, self.live, self._progress = inputs.gates, inputs.live, progress
        self.cluster = Cluster(gates=inputs.gates, clock=lambda: inputs.now)
        self.refused: list[tuple[Object, ApiError]] = []
        self.blocked: list[tuple[Object, Blocked]] = []
        self.dropped: list[tuple[Object, Dropped]] = []
        self.notes: list[str] = []
        self._taken = {obj.key for obj in (*inputs.existing, *inputs.new)}
        self._applied: set[Key] = set()

        left_out = partial.left_out_of(inputs)
        stand_ins = partial.stand_ins(inputs, left_out)
        self._hidden = {obj.key for obj in stand_ins}
        self.cluster.load(progress("Loading:", [*inputs.existing, *stand_ins]))
        self.before = self._visible()
        unseen = partial.unseen_usage(Tally(self.cluster.dump(), self.cluster), left_out)

        self._play(inputs.new)
        unplaced = self._schedule() if schedule else {}
        self.objects = self._visible()
        self._explain(unplaced)
        self.claims_to_come = set() if schedule else self._with_extended_resources()
        for key, usage in unseen.items():
            quota, before = self.objects.get(key), self.before[key]
            if isinstance(quota, ResourceQuota) and isinstance(before, ResourceQuota):
                self.objects[key], over = partial.with_unseen(quota, before, usage)
                self.blocked += ((quota, reason) for reason in over)
        self._add_notes(inputs, has_unseen=any(any(usage.values()) for usage in unseen.values()))

    def _visible(self) -> dict[Key, Object]:
        return {key: obj for obj in self.cluster.dump() if (key := obj.key) not in self._hidden}

    def _play(self, new: list[Object]) -> None:
        """A quota limits nothing until it is counted, so what admission rests on is settled before the rest."""
        ranked = sorted((obj for obj in new if obj.key[0] in _RANKS), key=lambda obj: _RANKS[obj.key[0]])
        for obj in ranked:
            if obj.kind in _FIRST:
                self._apply(obj)
        self._settle()
        rest = [obj for obj in ranked if obj.kind not in _FIRST]
        stored = [self._apply(obj) for obj in self._progress("Creating objects:", rest)]
        for workload in stored:
            if workload is not None and workload.kind in SPEC_PATHS:
                self._expand(workload)
        self.cluster.load(obj for obj in new if obj.key[0] not in _RANKS and obj.key[2] and obj.key not in self.before)
        self._settle()

    def _apply(self, obj: Object) -> Object | None:
        """Creates an object. A setting that exists is updated instead, as `kubectl apply` would."""
        old = self.before.get(obj.key) if BUILT_IN[obj.key[0]].typed and obj.kind != "Pod" else None
        if obj.key in self._applied:
            old = None
        self._applied.add(obj.key)
        dropped = drop_disabled_fields(obj, self.gates, old).dropped
        try:
            expansion.check_workload(obj)
            stored: Object = self.cluster.update(self._over(obj)) if old else self.cluster.create(obj)
        except ApiError as error:
            self.refused.append((obj, error))
            self.dropped += ((obj, each) for each in dropped)
            return None
        self.dropped += ((stored, each) for each in dropped)
        return stored

    def _over(self, obj: Object) -> Object:
        kind, namespace, name = obj.key
        old, given = self.cluster.get(kind, name, namespace).metadata, obj.metadata
        return with_metadata(
            obj,
            labels=FrozenDict({**old.labels, **given.labels}),
            annotations=FrozenDict({**old.annotations, **given.annotations}),
            finalizers=given.finalizers or old.finalizers,
            owner_references=given.owner_references or old.owner_references,
            resource_version="",
        )

    def _expand(self, workload: Object) -> None:
        if remark := expansion.remark(workload):
            self.notes.append(remark)
        pods = expansion.pods_of(workload, self._taken)
        for pod in self._progress(f"Creating the pods of {describe_key(workload.key)}:", pods):
            self._taken.add(pod.key)
            try:
                self.cluster.create(pod)
            except ApiError as error:
                self.refused.append((pod, error))

    def _settle(self) -> None:
        for cluster in self._progress("Settling", [self.cluster]):
            cluster.settle()

    def _pending(self) -> list[Pod]:
        return [
            pod for pod in self.cluster.list(Pod) if not (pod.spec.node_name or pod.ending or pod.key in self._hidden)
        ]

    def _with_extended_resources(self) -> set[Key]:
        view = self.cluster.view
        unclaimed = (pod for pod in self._pending() if pod.status.extended_resource_claim_status is None)
        return {pod.key for pod in unclaimed if extended_resource_claim(pod, view, self.gates)}

    def _schedule(self) -> dict[Key, tuple[Blocked, ...]]:
        """Binds every pod that can be bound, and returns the reasons of the others."""
        unplaced = {}
        for pod in self._progress("Scheduling pods:", self._pending()):
            try:
                unplaced[pod.key] = self.cluster.schedule(pod.metadata.name, _NODE, pod.key[1]).blocked
            except ApiError as error:
                unplaced[pod.key] = (Blocked("WriteRefused", f"cannot be scheduled: {error.message}"),)
        self._settle()
        return unplaced

    def _explain(self, unplaced: dict[Key, tuple[Blocked, ...]]) -> None:
        for key in self._progress("Looking for what waits:", [key for key in self.objects if key[0] in _CAN_WAIT]):
            for reason in self.cluster.explain(key[0], key[2], key[1]) or unplaced.get(key, ()):
                if reason.awaits not in self._hidden:
                    self.blocked.append((self.objects[key], reason))

    def _add_notes(self, inputs: Inputs, *, has_unseen: bool) -> None:
        notes = self.notes
        notes += (partial.NOTES[kind] for kind in sorted({key[0] for key in self._hidden}))
        if has_unseen and not self.live:
            notes.append("A quota keeps the usage that it reports for kinds which the dump lacks")
        present = {key[0] for key in self.objects}
        awaited = {why.awaits[0] for obj, why in self.blocked if why.awaits and obj.key in self.before}
        if not self.live and (lacking := sorted(awaited - present)):
            notes.append(f"The dump has no {' or '.join(lacking)} at all; what seems missing may only be left out")
        if not self.live and "Pod" not in present and any(key[0] in SPEC_PATHS for key in self.before):
            notes.append("A workload with a UID or a status is taken to have its pods already, and gets no new ones")
        if self.claims_to_come:
            pods = counted(len(self.claims_to_come), "pod")
            notes.append(f"The scheduler will make a claim for the extended resources of {pods}: see --schedule")
        notes += advice.crowded_claims(self._pending(), self.cluster.view, self.gates)
        notes += advice.passed_over([obj for obj in inputs.new if obj.key[0] not in _RANKS])
        gates = {each.gate for _, each in self.dropped} | {why.gate for _, why in self.blocked}
        if any(obj.key[0] in ("PodGroup", "Workload") for obj in inputs.new):
            gates.add("GenericWorkload")
        notes += advice.gate_notes(filter(None, gates), self.gates)
        for message in advice.missing_classes(self.objects.values()) if self.live else ():
            warn(message)
