"""What `Api` promises, on the embedded cluster and on a real server alike."""

import queue
import threading

import pytest

import dra_core
from dra_core import AlreadyExists, Conflict, Invalid, NotFound, ResourceClaim
from tests.support.running import claim, namespace, pod

HOLD = ["example.com/hold"]


@pytest.fixture
def follow(api):
    """Starts a watch, and returns a function that gives its next update with news."""
    stop, threads = threading.Event(), []

    def start(*args):
        updates = queue.Queue()

        def read():
            for update in api.watch(*args, stop=stop):
                if update.changes or update.complete:
                    updates.put(update)

        threads.append(threading.Thread(target=read, daemon=True))
        threads[-1].start()
        return lambda: updates.get(timeout=30)

    yield start
    stop.set()
    for thread in threads:
        thread.join(10)
        assert not thread.is_alive()


def test_create_returns_the_stored_object(api, ns):
    created = api.create(claim("a", ns))
    assert created.metadata.uid
    assert created.spec.devices.requests[0].exactly.count == 1
    assert api.get(ResourceClaim, "a", ns) == api.get("ResourceClaim", "a", ns) == created


def test_refusals_have_their_classes(api, ns):
    api.create(claim("a", ns))
    with pytest.raises(AlreadyExists):
        api.create(claim("a", ns))
    with pytest.raises(Invalid) as refusal:
        api.create(claim("Not_A_Name", ns))
    assert [cause.field for cause in refusal.value.causes] == ["metadata.name"]


@pytest.mark.parametrize("verb", ["get", "patch", "delete"])
def test_an_absent_object_is_not_found(api, ns, verb):
    with pytest.raises(NotFound):
        getattr(api, verb)("Pod", "absent", *([{}] if verb == "patch" else []), ns)


@pytest.mark.parametrize("name", ["", ".", "..", "a/status", "a?x=1", "a#", "../pods", "%61"])
def test_a_name_is_only_ever_a_name(api, ns, name):
    api.create(claim("a", ns))
    with pytest.raises(NotFound):
        api.get("ResourceClaim", name, ns)
    with pytest.raises(NotFound):
        api.delete("ResourceClaim", name, ns)
    assert len(api.list("ResourceClaim", ns)) == 1
    assert not api.get("Namespace", ns).metadata.deletion_timestamp


def test_a_patch_merges_and_one_that_changes_nothing_keeps_the_version(api, ns):
    api.create(claim("a", ns, labels={"kept": "1", "dropped": "1"}))
    patch = {"metadata": {"labels": {"dropped": None, "new": "1"}}}
    patched = api.patch("ResourceClaim", "a", patch, ns)
    assert patched.metadata.labels == {"kept": "1", "new": "1"}
    assert api.patch("ResourceClaim", "a", patch, ns) == patched


def test_only_the_subresource_writes_status(api, ns):
    api.create(pod("p", ns))
    patch = {"status": {"phase": "Failed"}}
    assert api.patch("Pod", "p", patch, ns).status.phase == "Pending"
    assert api.patch("Pod", "p", patch, ns, "status").status.phase == "Failed"


@pytest.mark.parametrize("subresource", [None, "status"])
@pytest.mark.parametrize("field", ["uid", "resourceVersion"])
@pytest.mark.parametrize("build", [pod, claim])
def test_a_patch_for_a_replaced_object_is_a_conflict(api, ns, build, field, subresource):
    old = api.create(build("a", ns))
    api.delete(old.kind, "a", ns)
    new = api.create(build("a", ns))
    patch = {"metadata": {field: dra_core.to_manifest(old)["metadata"][field], "labels": {"a": "b"}}}
    with pytest.raises(Conflict):
        api.patch(old.kind, "a", patch, ns, subresource)
    assert api.get(old.kind, "a", ns) == new


@pytest.mark.parametrize("field", ["uid", "resource_version"])
def test_a_delete_honours_its_preconditions(api, ns, field):
    old = api.create(claim("a", ns))
    api.delete("ResourceClaim", "a", ns)
    new = api.create(claim("a", ns))
    with pytest.raises(Conflict):
        api.delete("ResourceClaim", "a", ns, **{field: getattr(old.metadata, field)})
    assert api.delete("ResourceClaim", "a", ns, **{field: getattr(new.metadata, field)}) is None


def test_delete_returns_an_object_only_while_it_lingers(api, ns):
    for manifest in (pod("unbound", ns), pod("bound", ns, nodeName="n"), claim("held", ns, finalizers=HOLD)):
        api.create(manifest)
    assert api.delete("Pod", "unbound", ns) is None
    assert api.delete("Pod", "bound", ns, 7).metadata.deletion_grace_period_seconds == 7
    assert api.delete("Pod", "bound", ns, 0) is None
    assert api.delete("ResourceClaim", "held", ns).metadata.deletion_timestamp
    api.patch("ResourceClaim", "held", {"metadata": {"finalizers": None}}, ns)
    assert api.list("Pod", ns) == api.list("ResourceClaim", ns) == []


def test_lists_are_sorted_by_namespace_and_name(api, ns):
    longer = api.create(namespace(f"{ns}-b")).metadata.name  # etcd sorts this one first.
    for name, where in (("a", longer), ("b", ns), ("a", ns)):
        api.create(claim(name, where))
    everywhere = [obj.key[1:] for obj in api.list("ResourceClaim") if obj.key[1] in (ns, longer)]
    assert everywhere == [(ns, "a"), (ns, "b"), (longer, "a")]
    assert [obj.metadata.name for obj in api.list("ResourceClaim", ns)] == ["a", "b"]


def test_the_namespace_of_a_cluster_scoped_kind_is_ignored(api, ns):
    manifest = {"apiVersion": "resource.k8s.io/v1", "kind": "DeviceClass", "metadata": {"name": ns}, "spec": {}}
    created = api.create(manifest)
    assert api.get("DeviceClass", ns, "anything") == created
    assert created in api.list("DeviceClass", "anything")
    assert api.delete("DeviceClass", ns, "anything") is None


def test_a_kind_of_another_group_is_named_with_its_group(api, ns):
    metadata = {"name": "a", "namespace": ns}
    lease = api.create({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata})
    assert api.list("Lease.coordination.k8s.io", ns) == [lease]


def test_a_kind_that_is_not_served_is_empty(api, ns, follow):
    assert api.list("PodGroup") == []
    first = follow("PodGroup")()
    assert (first.changes, first.complete) == ({}, True)
    with pytest.raises(NotFound):
        api.get("PodGroup", "a", ns)


def test_a_watch_gives_everything_and_then_each_change_of_its_namespace(api, ns, follow):
    old = api.create(claim("old", ns))
    following = follow("ResourceClaim", ns)
    first = following()
    assert (first.changes, first.complete) == ({old.key: old}, True)
    api.create(claim("elsewhere", api.create(namespace(f"{ns}-b")).metadata.name))
    new = api.create(claim("new", ns))
    patched = api.patch("ResourceClaim", "new", {"metadata": {"labels": {"a": "b"}}}, ns)
    api.delete("ResourceClaim", "old", ns)
    updates = [following() for _ in range(3)]
    assert [update.changes for update in updates] == [{new.key: new}, {new.key: patched}, {old.key: None}]
    assert [str(update.revision) for update in updates[:2]] == [o.metadata.resource_version for o in (new, patched)]
    assert first.revision < updates[0].revision < updates[1].revision < updates[2].revision
    assert not any(update.complete for update in updates)
