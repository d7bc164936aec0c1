"""The write log and the fault injector."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import pytest

from dra_core import AlreadyExists, ApiError, Cluster, Conflict, Controller, NotFound, Pod, Unavailable, to_manifest
from dra_core.testing import FaultyApi, Write, WriteLog, check_invariants, claim, device_class, pod, template

LABEL = {"metadata": {"labels": {"a": "b"}}}


def names(objects):
    return [obj.metadata.name for obj in objects]


def test_the_log_has_every_write_and_no_read(dra_cluster):
    api = WriteLog(dra_cluster)
    api.create(pod("p"))
    with pytest.raises(AlreadyExists):
        api.create(pod("p"))
    api.patch(Pod, "p", {"status": {"phase": "Running"}}, subresource="status")
    assert api.list(Pod) == [api.get(Pod, "p")] == list(next(api.watch(Pod, stop=Event())).changes.values())
    with pytest.raises(Conflict):
        api.delete(Pod, "p", uid="another")
    api.create(device_class("gpu"))
    api.delete("DeviceClass", "gpu")
    assert list(map(str, api.writes)) == [
        "create Pod default/p",
        "create Pod default/p: AlreadyExists",
        "patch Pod default/p status",
        "delete Pod default/p: Conflict",
        "create DeviceClass gpu",
        "delete DeviceClass gpu",
    ]
    assert api.writes[0] == Write("create", ("Pod", "default", "p"), body=pod("p"))
    api.clear()
    assert api.writes == []


def test_the_log_keeps_a_patch_as_it_was_sent_and_a_name_as_it_was_generated(dra_cluster):
    api, patch = WriteLog(dra_cluster), {"metadata": {"finalizers": ["a/b"]}}
    created = api.create(to_manifest(pod("p")) | {"metadata": {"generateName": "p-"}})
    api.patch(Pod, created.metadata.name, patch)
    patch["metadata"]["finalizers"].clear()
    assert [write.key for write in api.writes] == [created.key] * 2
    assert api.writes[1].body == {"metadata": {"finalizers": ["a/b"]}}


@pytest.mark.parametrize(
    ("fault", "error", "stored"),
    [("conflict", Conflict, []), ("timeout", Unavailable, []), ("lost_reply", Unavailable, ["p"])],
)
def test_only_a_lost_reply_writes(dra_cluster, fault, error, stored):
    api = FaultyApi(dra_cluster)
    api.inject(fault)
    with pytest.raises(error, match=r"injected .*: create Pod default/p"):
        api.create(pod("p"))
    assert names(api.list(Pod)) == stored
    assert api.injected == [f"{fault}: create Pod default/p"]


def test_a_refusal_can_be_lost_too(dra_cluster):
    api = FaultyApi(dra_cluster)
    api.inject("lost_reply")
    with pytest.raises(Unavailable):
        api.delete(Pod, "absent")


def test_a_script_picks_calls_by_verb_kind_and_count(dra_cluster):
    api = FaultyApi(dra_cluster)
    api.inject("conflict", 2, verb="patch", kind=Pod, after=1)
    api.inject("timeout", verb="patch", kind="Pod", after=1)
    outcomes = []
    for name in "abcde":
        api.create(claim(name))
        api.patch("ResourceClaim", name, LABEL)
        api.create(pod(name))
        try:
            outcomes.append(api.patch(Pod, name, LABEL).kind)
        except ApiError as error:
            outcomes.append(error.code)
    assert outcomes == ["Pod", 409, 409, 503, "Pod"]


def test_a_stale_list_lacks_the_last_change(dra_cluster):
    api = FaultyApi(dra_cluster)
    api.inject("stale", 4)
    assert api.list(Pod) == []  # There is no earlier state, so this one does not count.
    a, b = api.create(pod("a")), api.create(pod("b"))
    api.create(pod("elsewhere", namespace="other"))
    assert api.list(Pod, "default") == [a]
    dra_cluster.delete(Pod, "elsewhere", "other")
    assert names(api.list(Pod)) == ["a", "b", "elsewhere"]
    patched = api.patch(Pod, "a", LABEL)
    assert api.list(Pod) == [a, b]
    api.delete(Pod, "b")
    assert api.list(Pod) == [patched, b]
    assert api.list(Pod) == [patched]


def test_get_is_stale_only_when_it_is_named(dra_cluster):
    api = FaultyApi(dra_cluster, {"stale": 1})
    api.inject("stale", 100)
    created = api.create(pod("p"))
    assert api.get(Pod, "p") == created
    api.inject("stale", 2, verb="get")
    with pytest.raises(NotFound):
        api.get(Pod, "p")
    dra_cluster.delete(Pod, "p")
    assert api.get(Pod, "p") == created
    with pytest.raises(NotFound):
        api.get(Pod, "p")


def test_a_watch_can_lag_and_break(dra_cluster):
    api = FaultyApi(dra_cluster)
    updates = api.watch(Pod, stop=Event())
    api.inject("stale", verb="watch")
    api.inject("timeout", after=1)
    start = time.monotonic()
    assert next(updates).complete
    assert time.monotonic() - start > 0.04
    dra_cluster.create(pod("p"))
    with pytest.raises(Unavailable):
        next(updates)
    assert api.injected == ["stale: watch Pod", "timeout: watch Pod"]


def test_a_seed_gives_the_same_faults_in_any_order_and_on_any_thread():
    def faults(seed, order, threads):
        api = FaultyApi(log := WriteLog(Cluster()), {"conflict": 0.25}, seed=seed)

        def create(number):
            with suppress(Conflict):
                api.create(pod(f"p{number}"))

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(create, order))
        assert len(api.injected) + len(log.writes) == 200
        return sorted(api.injected)

    first = faults(1, range(200), 1)
    assert 30 < len(first) < 70
    assert first == faults(1, reversed(range(200)), 8) != faults(2, range(200), 1)


def test_healing_ends_every_fault(dra_cluster):
    api = FaultyApi(dra_cluster, {"timeout": 1})
    for read in (lambda: api.get(Pod, "p"), lambda: api.list(Pod, "ml")):
        with pytest.raises(Unavailable):
            read()
    api.inject("conflict")
    api.heal()
    api.create(pod("p"))
    assert api.injected == ["timeout: get Pod default/p", "timeout: list Pod ml"]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda api: api.inject("lost-reply"), "no fault 'lost-reply': choose from conflict, timeout, lost_reply"),
        (lambda api: api.inject("conflict", verb="get"), "'conflict' cannot strike 'get'"),
        (lambda api: api.inject("conflict", -1), "negative"),
        (lambda api: api.inject("conflict", kind="pods"), "did you mean 'Pod'"),
        (lambda api: FaultyApi(api, {"slow": 0.1}), "no fault 'slow'"),
        (lambda api: FaultyApi(api, {"stale": 10}), "from 0 to 1"),
    ],
)
def test_a_fault_that_could_never_strike_is_refused(dra_cluster, misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(FaultyApi(dra_cluster))


@pytest.mark.parametrize("seed", range(5))
def test_the_controller_makes_one_claim_for_each_pod_under_all_faults(dra_cluster, seed):
    dra_cluster.create(template("t"))
    for number in range(20):
        dra_cluster.create(pod(f"p{number}", templates={"gpu": "t"}))
    rates = {"conflict": 0.2, "timeout": 0.1, "lost_reply": 0.2, "stale": 0.5}
    log = WriteLog(dra_cluster)
    api = FaultyApi(log, rates, seed=seed)
    Controller(api, dra_cluster.gates).settle()
    api.heal()
    Controller(api, dra_cluster.gates).settle()
    assert len(api.injected) > 10
    assert sum(write.verb == "create" and not write.error for write in log.writes) == 20
    check_invariants(dra_cluster)
