"""A NumPy scalar works wherever the Python value that it stands for does, and only that value is kept."""

import json
import operator
from datetime import timedelta
from enum import Enum

import pytest

from dra_core import Cluster, ManifestError, Quantity, Snapshot, from_manifest, quota_usage, testing, to_manifest
from dra_core.stores import SqliteStore
from tests.support.manifests import GATES, owner, pod

np = pytest.importorskip("numpy")

INTEGERS = [np.int8, np.uint8, np.int32, np.int64, np.uint64]
FLOATS = [np.float16, np.float32, np.float64, np.longdouble]


def thing(**spec):
    return {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec}


@pytest.mark.parametrize("number", INTEGERS + FLOATS)
def test_builders_take_counts_and_amounts(number):
    def built(n):
        objects = testing.claim("c", count=n), testing.template("t", count=n), testing.pod("p", limits={"cpu": n})
        return json.dumps([*map(to_manifest, objects), to_manifest(testing.quota("q", {"pods": n}, devices=n))])

    assert built(number(100)) == built(100)


@pytest.mark.parametrize("number", FLOATS)
def test_a_float_means_the_digits_that_it_prints(number):
    assert str(Quantity(number("0.1"))) == "100m"
    assert from_manifest(pod(limits={"cpu": number("0.1")})).spec.containers[0].resources.limits["cpu"] * 10 == 1


@pytest.mark.parametrize("number", INTEGERS)
@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "eq", "lt", "le", "gt", "ge"])
def test_arithmetic_on_either_side_does_not_wrap(number, name):
    operation = getattr(operator, name)
    for amount in map(Quantity, ("100", "1Ei")):
        assert str(operation(amount, number(100))) == str(operation(amount, 100))
        assert str(operation(number(100), amount)) == str(operation(100, amount))


def test_carried_fields_keys_and_patches_are_stored_as_plain_values(tmp_path):
    values = [np.int64(1), np.float32(0.1), np.float64(2.5), np.True_, np.str_("x"), {np.int64(7): np.False_}]
    plain = [1, 0.1, 2.5, True, "x", {"7": False}]
    with SqliteStore(tmp_path / "db") as store:
        cluster = Cluster(store)
        cluster.create(thing(a=values))
        patched = cluster.patch("Thing.example.com", "a", {"spec": {"b": values}})
        for obj in (patched, *Cluster(store).dump()):
            assert repr(to_manifest(obj)["spec"]) == repr({"a": plain, "b": plain})


def test_typed_booleans_and_text():
    class Name(str, Enum):  # noqa: UP042 (Its `str()` is not its value.)
        A = "a"

    read = from_manifest(pod(Name.A, ownerReferences=[owner(np.str_("o"), "u") | {"controller": np.True_}]))
    assert repr(to_manifest(read)) == repr(to_manifest(pod("a", ownerReferences=[owner("o", "u")])))


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (pod(generation=np.True_), "expected an integer, got the boolean true"),
        (pod(generation=np.float32(1.5)), "expected an integer, got the number 1.5"),
        (pod(generation=np.uint64(2**63)), "at most 64 bits"),
        (pod(generation=np.timedelta64(1, "ns")), "expected an integer, got a value of type timedelta64"),
        (pod(labels={"a": np.int64(1)}), "got the number 1; put it in quotes"),
        (pod(limits={"cpu": np.float64("nan")}), "is not a quantity"),
        (pod(limits={"cpu": np.True_}), "expected a quantity"),
        (thing(a=np.float32("inf")), "cannot be written as JSON"),
        (thing(a=np.array([True, False])), "ndarray cannot be written as JSON"),
    ],
)
def test_what_python_would_be_refused_for_is_refused_alike(manifest, cause):
    with pytest.raises(ManifestError, match=cause):
        from_manifest(manifest)


@pytest.mark.parametrize("number", INTEGERS + FLOATS)
def test_clocks(number):
    clock = testing.ManualClock(number(100))
    assert clock.advance(number(100)) - clock.set(number(0)) == timedelta(seconds=200)
    created = Cluster(clock=lambda: number(100)).create(pod())
    assert created.metadata.creation_timestamp == "1970-01-01T00:01:40Z"
    ending = pod(deletionTimestamp="1970-01-01T00:01:00Z", deletionGracePeriodSeconds=number(30))
    assert ["pods" in quota_usage(ending, Snapshot(), GATES, number(now)) for now in (89, 90)] == [True, False]
