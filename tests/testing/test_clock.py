"""The manual clock."""

from datetime import UTC, datetime, timedelta

import pytest

from dra_core.testing import ManualClock, pod


def test_the_cluster_stamps_objects_with_the_clocks_time(dra_cluster, dra_clock):
    assert dra_cluster.create(pod("a")).metadata.creation_timestamp == "2026-01-01T00:00:00Z"
    dra_clock.advance(90)
    assert dra_clock.advance(timedelta(days=1)) == dra_clock() == dra_cluster.now()
    assert dra_cluster.create(pod("b")).metadata.creation_timestamp == "2026-01-02T00:01:30Z"


@pytest.mark.parametrize("instant", [3600, "1970-01-01T01:00:00Z", "1970-01-01T03:00+02:00", datetime(1970, 1, 1, 1)])
def test_any_spelling_of_a_time_becomes_utc(instant):
    for time in (ManualClock(instant)(), ManualClock().set(instant)):
        assert (time, time.tzinfo) == (datetime(1970, 1, 1, 1, tzinfo=UTC), UTC)


def test_it_does_not_advance_backwards():
    clock = ManualClock()
    with pytest.raises(ValueError, match="use set"):
        clock.advance(-1)
    assert repr(clock) == "ManualClock('2026-01-01T00:00:00+00:00')"
