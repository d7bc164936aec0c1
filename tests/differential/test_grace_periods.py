"""A rule that depends on time passing, so that no recorded case can hold it. Seen on 1.32.3, 1.33.4 and 1.34.3."""

import pytest

from dra_core import Cluster, FeatureGates

POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "p", "finalizers": ["example.com/a"]},
    "spec": {"nodeName": "node-1", "containers": [{"name": "main", "image": "app"}]},
}


@pytest.mark.parametrize(
    ("version", "requested", "second", "period"),
    [("1.34", 2, 5, 1), ("1.33", 0, 5, 0), ("1.34", 20, 20, 20), ("1.32", 2, 2, 2), ("1.32", 0, 0, 0)],
)
def test_shortening_a_grace_period_moves_the_deadline_into_the_past_only_in_old_releases(
    version, requested, second, period
):
    now = 0
    cluster = Cluster(gates=FeatureGates.for_version(version), clock=lambda: now)
    cluster.create(POD)
    cluster.delete("Pod", "p", grace_period_seconds=3000)
    now = 5
    meta = cluster.delete("Pod", "p", grace_period_seconds=requested).metadata
    assert meta.deletion_timestamp == f"1970-01-01T00:00:{second:02}Z"
    assert meta.deletion_grace_period_seconds == period
