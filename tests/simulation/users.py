"""What users, schedulers and kubelets do. There are few names, so that objects are often recreated under one."""

from dra_core import Snapshot, reconcile
from tests.support.manifests import claim, group, pod, quota, template

PODS = ("a", "b", "c")


def create_pod(world):
    pick = world.random.choice
    templates = pick([{"x": "t"}, {"x": "t"}, {"x": "t", "y": "u"}, {}])
    named = pick([{}, {"z": "shared"}]) if templates else {"z": "shared"}
    world.cluster.create(pod(pick(PODS), templates, named, node=pick([None, None, "n"]), group=pick([None, None, "g"])))


def replace_pod(world):
    old = world.cluster.get("Pod", world.random.choice(PODS))
    world.cluster.delete("Pod", old.metadata.name, grace_period_seconds=0)
    world.cluster.create(old)


def schedule(world):
    world.counts["scheduled"] += bool(world.cluster.schedule(world.random.choice(PODS), "n"))


def delete_claim(world):
    if claims := world.cluster.list("ResourceClaim"):
        world.cluster.delete("ResourceClaim", world.random.choice(claims).metadata.name)


def squat(world):
    """A stranger takes the name that a pod's next claim would have."""
    subject = world.cluster.get("Pod", world.random.choice(PODS))
    for action in reconcile(subject, Snapshot(world.cluster.dump()), world.cluster.gates).actions[:1]:
        if action.object.kind == "ResourceClaim" and not action.object.metadata.uid:
            world.history.squatted.add(subject.metadata.uid)
            world.cluster.create(claim(action.object.metadata.name))


def set_quota(world):
    wanted = quota(claims=world.random.randint(0, 4))
    (world.cluster.update if world.cluster.list("ResourceQuota") else world.cluster.create)(wanted)


ACTIONS = {
    create_pod: 8,
    replace_pod: 2,
    schedule: 10,
    delete_claim: 2,
    squat: 0.5,
    set_quota: 1,
    lambda w: w.cluster.bind(w.random.choice(PODS), "n"): 1,
    lambda w: w.cluster.finish(w.random.choice(PODS)): 2,
    lambda w: w.cluster.delete("Pod", w.random.choice(PODS), grace_period_seconds=w.random.choice([0, None])): 3,
    lambda w: w.cluster.create(group("g", {"x": "t"}, w.random.choice([{}, {"z": "shared"}]))): 2,
    lambda w: w.cluster.delete("PodGroup", "g"): 1,
    lambda w: w.cluster.create(claim("shared")): 2,
    lambda w: w.cluster.create(template(w.random.choice("tu"))): 2,
    lambda w: w.cluster.delete("ResourceClaimTemplate", w.random.choice("tu")): 0.5,
    lambda w: w.cluster.delete("ResourceQuota", "q"): 0.5,
}
