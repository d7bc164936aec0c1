"""The scheduler's and the kubelet's parts in a pod's life, each as one step of an open transaction."""

from collections.abc import Callable

from attrs import frozen

from dra_core.cluster.api.server import Server
from dra_core.cluster.settler import Settler
from dra_core.core.admission.pod.binding import bind_pod, require_target
from dra_core.core.claims import reasons
from dra_core.core.claims.extended import extended_resource_claim
from dra_core.core.claims.invent import invent_allocation
from dra_core.core.claims.reserve import AllocationLike, reserve
from dra_core.core.plan import Blocked, Create
from dra_core.errors import Forbidden, Invalid
from dra_core.model.claim import ResourceClaim
from dra_core.model.meta import Key
from dra_core.model.pod import Pod
from dra_core.model.struct import evolve

Allocate = Callable[[ResourceClaim, str], AllocationLike | None]


@frozen
class Placement:
    """What came of `Cluster.schedule`. It is true if the pod was bound.

    Attributes:
        pod: The pod as it is now.
        blocked: Why it was not bound. Nothing at all was written then.
    """

    pod: Pod
    blocked: tuple[Blocked, ...] = ()

    def __bool__(self) -> bool:
        return not self.blocked


def schedule(server: Server, settler: Settler, key: Key, node: str, allocate: Allocate | None) -> Placement:
    pod = server.get(key)
    assert isinstance(pod, Pod)
    if pod.ending:
        return Placement(pod, (reasons.pod_ended(pod),))
    if pod.spec.scheduling_gates:
        return Placement(pod, (reasons.scheduling_gated(pod),))
    if pod.spec.resource_claims and not server.gates.enabled("DynamicResourceAllocation"):
        return Placement(pod, (reasons.gate_off("DynamicResourceAllocation", "no claim is allocated"),))
    if pod.spec.node_name or not node:
        require_target(pod.metadata.name, node)
        bind_pod(pod, node, server.gates, server.timestamp())  # Raises, before any device is asked for.
    if blocked := _provide_claims(server, pod, node, allocate):
        server.state.discard_writes()
        if any(reason.code == "ClaimNotGenerated" for reason in blocked):
            blocked = settler.explain(key) or blocked  # The controller knows why there is no claim.
            server.state.discard_writes()
        return Placement(pod, blocked)
    return Placement(server.bind(key, node))


def _provide_claims(server: Server, pod: Pod, node: str, allocate: Allocate | None) -> tuple[Blocked, ...]:
    if pod.status.extended_resource_claim_status is None and (
        wanted := extended_resource_claim(pod, server.index, server.gates)
    ):
        claim, status = wanted
        try:
            status = evolve(status, resource_claim_name=server.create(claim).metadata.name)
        except (Forbidden, Invalid) as error:
            return (reasons.refused(pod, Create(claim, "create the claim for extended resources"), error),)
        recorded = evolve(pod, status=evolve(pod.status, extended_resource_claim_status=status))
        server.replace(pod.key, recorded, pod, "status")
        pod = recorded
    plan = reserve(pod, server.index, server.gates, lambda claim: (allocate or invent_allocation)(claim, node))
    if refusal := server.carry_out(plan):
        raise refusal[1]
    return plan.blocked


def finish(server: Server, key: Key, phase: str) -> Pod:
    pod = server.get(key)
    assert isinstance(pod, Pod)
    finished = server.replace(key, evolve(pod, status=evolve(pod.status, phase=phase)), pod, "status")
    assert isinstance(finished, Pod)
    return finished
